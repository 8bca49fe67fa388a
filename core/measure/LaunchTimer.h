#pragma once

#include "core/model/Device.h"
#include "core/model/JobOutcome.h"

namespace warpglass::measure {

/// No more launches than this are timed together.
constexpr std::size_t mostTimedLaunches = 100'000;

/// Launches that are ready to be made, with their inputs on the device.
struct TimedWork
{
    Device &device;
    Module &module;
    std::vector<KernelCall> calls;
    std::vector<Allocation *> buffers; ///< All that the launches may read or write.
};

/// Makes the launches many times, each time from the same inputs, and gives an outcome with their Timing. The
/// buffers end as after making them once. It needs a GPU with room for a second copy of them.
Result<JobOutcome> timeLaunches(const TimedWork &work, const TimingPlan &plan, const std::stop_token &halt);

} // namespace warpglass::measure
