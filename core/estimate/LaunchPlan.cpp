#include "core/estimate/LaunchPlan.h"

#include "core/base/Multiples.h"
#include "core/hardware/GpuProfiles.h"

#include <algorithm>

namespace warpglass::estimate {

LaunchPlan::LaunchPlan(const sim::LaunchState &launch)
{
    // L1 and shared memory are one store, of which about this much is always L1.
    constexpr double leastL1Bytes = 28 * 1024;
    // A large L2 has two halves, and each keeps copies of what the other holds.
    constexpr double usableL2 = 0.6;
    const DeviceInfo &gpu = profileOf(launch.call().device).gpu;
    const LaunchShape &shape = launch.call().shape;
    blocks = shape.grid.volume();
    blocksOfBusiest = divideRoundingUp(blocks, gpu.multiprocessors);
    blocksAtMost = launch.residentLimit();
    residentBlocks = std::min(blocksOfBusiest, blocksAtMost / gpu.multiprocessors);
    blocksInFlight = std::min(blocks, blocksAtMost);
    warpsPerBlock = divideRoundingUp(shape.block.volume(), sim::warpSize);
    const double sharedBytes =
        launch.kernel().staticSharedBytes + shape.sharedBytes + gpu.limits.reservedSharedBytesPerBlock;
    l1Bytes =
        leastL1Bytes
        + std::max(
            gpu.limits.sharedBytesPerMultiprocessor - sharedBytes * static_cast<double>(residentBlocks), 0.0);
    l2Bytes = usableL2 * static_cast<double>(gpu.l2Bytes.value_or(0));
}

} // namespace warpglass::estimate
