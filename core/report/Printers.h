#pragma once

#include "core/report/Report.h"

namespace warpglass {

/// One object, and a newline. Scripts depend on its keys: add to them, and change none.
std::string jsonOf(const Report &report);

/// Of a run: one page that loads nothing and has no scripts. Its `<main>` holds its styles, which reach
/// nothing outside, so it can stand in a notebook as it is.
std::string htmlOf(const Report &report);

// For people, in three parts. The first and the last go to standard error.

std::string diagnosticsTextOf(const Report &report);
std::string textOf(const Report &report);
std::string failureTextOf(const Report &report);

} // namespace warpglass
