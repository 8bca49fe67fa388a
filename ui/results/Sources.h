#pragma once

#include "ui/widgets/BufferTable.h"

namespace warpglass::ui {

struct Workspace;

/// A buffer as a run would begin with it, with the cells that the user typed marked.
TableSource inputSource(const Workspace &workspace, const Buffer &input);

/// A buffer as the last run left it, with its changed and its wrong cells marked.
TableSource resultSource(const Workspace &workspace, const Buffer &result);

/// The column at `path`, or else the first. Empty if the buffer has none.
std::optional<Column> columnOf(const Buffer &buffer, const std::string &path);

/// Whether a result is worth a look: it changed, or something was expected of it. One that is too long to
/// compare at once counts as changed.
bool isNoteworthy(const Workspace &workspace, const Buffer &result);

} // namespace warpglass::ui
