#pragma once

#include "core/experiment/RunRecord.h"

namespace warpglass {

/// A program's timeline in the Trace Event Format, which Perfetto opens.
std::string traceEventsOf(const experiment::RunRecord &run);

} // namespace warpglass
