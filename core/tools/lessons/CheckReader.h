#pragma once

#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

/// The newest version of check.toml. Every earlier one still opens.
constexpr int checkFileVersion = 2;

/// The cases may only replace scalars and buffers that the starter has.
Result<CheckRules> parseCheckRules(const SourceFile &file, const experiment::Experiment &starter);

} // namespace warpglass::tools
