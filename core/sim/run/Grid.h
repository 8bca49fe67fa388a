#pragma once

#include "core/sim/run/LaunchState.h"

namespace warpglass::sim {

/// Runs a launch on its host threads until it finishes, faults or is halted.
Result<LaunchOutcome> runGrid(LaunchState &launch, const std::stop_token &halt);

} // namespace warpglass::sim
