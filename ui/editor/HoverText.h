#pragma once

#include "core/model/SourceLocation.h"

#include <QString>

namespace warpglass::ui {

struct Workspace;

/// What the pointer rests on in an editor.
struct HoveredCode
{
    SourceLocation line;
    std::string word; ///< Empty in the margin, and between words.
    bool isMember = false;
};

/// A variable's values while debugging, else the line's problems, else what a built-in is. It may be empty.
QString hoverTextOf(const HoveredCode &code, const Workspace &workspace);

} // namespace warpglass::ui
