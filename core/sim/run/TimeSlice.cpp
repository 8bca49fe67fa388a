#include "core/sim/run/TimeSlice.h"

#include "core/sim/run/Flow.h"

namespace warpglass::sim {
namespace {

/// Lanes that gave way get their chance again in the warp's next turn.
void leaveWarp(Context &context)
{
    Warp &warp = *context.warp;
    if (warp.waiting.count != 0) {
        std::uint32_t kept = 0;
        for (const LaneGroup group : warp.waiting.all()) {
            if (group.wait == WaitReason::Turn) {
                insertReady(warp, group.pc, group.lanes);
            } else {
                warp.waiting.groups[kept++] = group;
            }
        }
        warp.waiting.count = kept;
    }
    if (warp.ready.count == 0) {
        context.block->runnableWarps &= ~laneBit(warp.index);
    }
    context.block->currentWarp = (warp.index + 1) % warpSize;
}

/// Runs the warp's first group until it meets another, waits, or pauses.
template <StepSize stepSize>
void runGroup(Context &context)
{
    context.pause = stepSize == StepSize::Slice ? YieldReason::None : YieldReason::Step;
    const Op *op = takeFirstGroup(context);
    do {
        op = op->run(context, *op);
    } while (op < context.limit);
    if (context.active == 0) {
        return;
    }
    Warp &warp = *context.warp;
    if (context.pause == YieldReason::SliceSpent && context.block->polled) {
        warp.waiting.groups[warp.waiting.count++] = {context.pcOf(*op), context.active, WaitReason::Turn};
    } else {
        insertReady(warp, context.pcOf(*op), context.active);
    }
}

/// After polling, the warp's other lanes go next: one of them may hold the lock that was polled.
SliceEnd endSlice(Context &context)
{
    Block &block = *context.block;
    const bool polled = std::exchange(block.polled, false);
    block.clock += fullSlice - context.slice;
    context.slice = fullSlice;
    if (!polled || context.warp->ready.count == 0) {
        leaveWarp(context);
    }
    return polled ? SliceEnd::Polled : SliceEnd::Worked;
}

template <StepSize stepSize>
SliceEnd runWarps(Context &context)
{
    const Block &block = *context.block;
    while (block.runnableWarps != 0) {
        enterWarp(context, block.currentWarp);
        do {
            runGroup<stepSize>(context);
        } while (context.pause == YieldReason::None && context.warp->ready.count != 0);
        if (context.pause == YieldReason::SliceSpent) {
            return endSlice(context);
        }
        if (context.pause == YieldReason::LaunchEnded) {
            return SliceEnd::LaunchEnded;
        }
        if (stepSize == StepSize::Slice && context.pause == YieldReason::Step) {
            return SliceEnd::Stepped;
        }
        if (context.pause == YieldReason::Barrier || context.warp->ready.count == 0) {
            leaveWarp(context);
        }
        if (stepSize == StepSize::OneOp && block.runnableWarps != 0) {
            return SliceEnd::Stepped;
        }
    }
    return block.liveWarps == 0 ? SliceEnd::Finished : SliceEnd::Stuck;
}

} // namespace

SliceEnd takeTurn(LaunchState &launch, Block &block, StepSize stepSize, PendingSums *sums)
{
    Context context = launch.contextFor(block, sums);
    const SliceEnd end =
        stepSize == StepSize::Slice ? runWarps<StepSize::Slice>(context) : runWarps<StepSize::OneOp>(context);
    block.slice = context.slice;
    return end;
}

} // namespace warpglass::sim
