#pragma once

#include "core/experiment/RunRecord.h"

namespace warpglass {

/// A program's timeline in the Trace Event Format, which Perfetto opens.
std::string traceEventsOf(const experiment::RunRecord &run);

/// Where it was called, what it moved and, on a GPU, how long it took.
std::string describeCall(const ProgramCall &call, const experiment::RunRecord &record);

} // namespace warpglass
