#pragma once

#include "core/debug/ReplayTimeline.h"
#include "core/model/debug/DebugView.h"

namespace warpglass::debug {

/// Runs the whole job under the checks, and gives each finding and each note on a line the moment of its
/// access, in order. Nothing if it is halted. The job ends where it was.
std::optional<std::vector<DatedFinding>> dateFindings(SteppedJob &steppedJob, ReplayTimeline &timeline);

} // namespace warpglass::debug
