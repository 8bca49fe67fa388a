#pragma once

#include "core/analysis/Places.h"
#include "core/worker/Execution.h"

namespace warpglass::worker {

/// The job's buffers, as observers of the simulator want them.
std::vector<analysis::WatchedBuffer> watchedBuffers(const Execution &execution);

/// Makes the simulator's findings call each buffer what the coming launch calls it.
void nameAsSwapped(const Execution &execution);

/// Launches on the simulator, under the observers that the job's analyses need.
Result<JobOutcome> launchSimulated(Execution &execution, std::size_t maxOutputBytes,
                                   const std::stop_token &halt);

} // namespace warpglass::worker
