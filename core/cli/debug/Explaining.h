#pragma once

#include "core/cli/Waiter.h"
#include "core/report/Report.h"

namespace warpglass::cli {

/// Adds to the report of a run who wrote one element, which is named as `--explain` takes it.
Result<> addExplanation(Report &report, std::string_view element, Waiter &waiter);

} // namespace warpglass::cli
