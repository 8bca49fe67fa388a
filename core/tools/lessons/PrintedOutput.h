#pragma once

#include "core/tools/lessons/Assessment.h"
#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

/// Compares by lines. Spaces and blank lines do not count, and numbers are held to the rules' tolerance.
Assessment assessOutput(const std::string &printed, const std::string &expected, const CheckRules &rules);

/// The first line of `printed` that `expected` has too, and `excused` has not.
std::optional<std::string> firstCommonLine(const std::string &printed, const std::string &expected,
                                           const std::string &excused, const CheckRules &rules);

} // namespace warpglass::tools
