#pragma once

#include "core/tools/tuning/Sweep.h"

namespace warpglass::tools {

/// Those that at least one of the rows has.
std::vector<const Metric *> metricsIn(const Sweep &sweep);

/// A header and a row for each run, with every metric as a plain number. No cell is a formula to a
/// spreadsheet.
std::string sweepCsv(const Sweep &sweep);

} // namespace warpglass::tools
