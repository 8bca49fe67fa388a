#pragma once

#include "core/tools/tuning/Sweep.h"
#include "ui/widgets/Chart.h"

namespace warpglass::ui {

/// One metric over the axis with the most values, evenly spaced, and a line for each of the first few
/// combinations of the others. A run that was not right leaves a gap.
ChartData chartOf(const tools::Sweep &sweep, const tools::Metric &metric);

} // namespace warpglass::ui
