#include "core/sim/run/GpuStack.h"

#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

#include <algorithm>

namespace warpglass::sim {

void pushGpuFrame(Context &context, const Op &call, const Routine &callee, LaneMask lanes)
{
    if (callee.gpuFrameBytes == 0) {
        return;
    }
    const Kernel &kernel = *context.kernel;
    GpuStack &stack = context.warp->gpuStack;
    const std::uint32_t earlierPeak = stack.peak;
    LaneMask overflowing = 0;
    for (const unsigned lane : LanesOf(lanes)) {
        stack.calleeBytes[lane] += callee.gpuFrameBytes;
        const std::uint32_t bytes = kernel.routines.back().gpuFrameBytes + stack.calleeBytes[lane];
        stack.peak = std::max(stack.peak, bytes);
        overflowing |= bytes > kernel.gpuStackBytes ? laneBit(lane) : 0;
    }
    const LaneMask newlyOverflowing = overflowing & ~stack.overflowed;
    if (overflowing == 0 || (newlyOverflowing == 0 && stack.peak == earlierPeak)) {
        return;
    }
    stack.overflowed |= overflowing;
    const FaultingThreads faulting =
        newlyOverflowing != 0 ? faultingOf(context, call, newlyOverflowing) : FaultingThreads{};
    const auto lock = context.launch->lock();
    context.launch->log().record(StackOverflow{kernel.gpuStackBytes, stack.peak, faulting});
}

void popGpuFrame(const Context &context, const Routine &callee, LaneMask lanes)
{
    for (const unsigned lane : LanesOf(callee.gpuFrameBytes != 0 ? lanes : 0)) {
        context.warp->gpuStack.calleeBytes[lane] -= callee.gpuFrameBytes;
    }
}

} // namespace warpglass::sim
