#pragma once

#include "core/estimate/Estimator.h"
#include "core/sim/LoadedModule.h"

namespace warpglass::estimate {

/// A sample ends with the first run of blocks that passes either. They are counts, so that the same blocks
/// are taken on any computer.
struct SampleSize
{
    std::uint64_t blocks = 0;
    std::uint64_t instructions = 0; ///< Of warps.
};

/// Shows the estimator short runs of neighbouring blocks from all over the grid. If blocks may wait for
/// earlier ones it takes the first, and of a cooperative launch all. `guests` watch too.
///
/// The outcome is that of the last run, with the time of all. The buffers are left half done.
Result<LaunchOutcome> launchSample(sim::LoadedModule &module, KernelCall call, SampleSize size,
                                   Estimator &estimator, const std::stop_token &halt,
                                   std::span<sim::Observer *const> guests = {});

} // namespace warpglass::estimate
