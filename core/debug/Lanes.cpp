#include "core/debug/Lanes.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

LaneState stateOf(sim::WaitReason wait)
{
    if (wait == sim::WaitReason::Barrier) {
        return LaneState::AtBarrier;
    }
    return wait == sim::WaitReason::Lanes ? LaneState::AtCollective : LaneState::Diverged;
}

bool isHeld(const sim::Block &block, unsigned warp)
{
    return std::ranges::any_of(block.barriers, [warp](const sim::Barrier &barrier) {
        return (barrier.heldWarps & laneBit(warp)) != 0;
    });
}

} // namespace

LanePositions positionsOf(const Context &context)
{
    const sim::Warp &warp = *context.warp;
    const std::uint64_t threads =
        context.launch->call().shape.block.volume() - std::uint64_t{warp.index} * warpSize;
    LanePositions positions;
    const auto place = [&](LaneMask lanes, LanePosition position) {
        for (const unsigned lane : LanesOf(lanes & warp.live)) {
            positions[lane] = position;
        }
    };
    std::fill_n(positions.begin(), std::min<std::uint64_t>(threads, warpSize),
                LanePosition{LaneState::Finished});
    for (const sim::LaneGroup &group : warp.ready.all()) {
        const bool runsNext = &group == &warp.ready.all().back();
        // A barrier holds a warp at the op after it.
        place(group.lanes, isHeld(*context.block, warp.index)
                               ? LanePosition{LaneState::AtBarrier, group.pc - 1}
                               : LanePosition{runsNext ? LaneState::Active : LaneState::Diverged, group.pc});
    }
    for (const sim::LaneGroup &group : warp.waiting.all()) {
        place(group.lanes, {stateOf(group.wait), group.pc});
    }
    return positions;
}

unsigned leadingLane(const LanePositions &lanes, unsigned preferred)
{
    const auto *first = std::ranges::min_element(lanes, {}, &LanePosition::state);
    return lanes[preferred].state == first->state ? preferred : first - lanes.begin();
}

bool isRunnable(const sim::Block &block, unsigned warp)
{
    return (block.runnableWarps & laneBit(warp)) != 0;
}

} // namespace warpglass::debug
