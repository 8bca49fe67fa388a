#pragma once

#include "core/sim/run/LaunchState.h"

namespace warpglass::sim {

/// The unfinished threads of some blocks by line: first those that run, then those that wait for them, and
/// within each the largest group first.
std::vector<RunningThreads> runningThreads(const LaunchState &launch, std::vector<const Block *> blocks);

/// Says who waits where, for blocks that will never get on.
Finding deadlockOf(const LaunchState &launch, std::vector<const Block *> blocks);

} // namespace warpglass::sim
