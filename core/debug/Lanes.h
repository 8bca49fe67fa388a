#pragma once

#include "core/debug/PreparedJob.h"
#include "core/model/debug/DebugView.h"

namespace warpglass::debug {

struct LanePosition
{
    LaneState state = LaneState::Absent;
    std::uint32_t pc = 0; ///< Of the op that it runs next, or waits at.

    bool isInFlight() const { return state != LaneState::Finished && state != LaneState::Absent; }
};

using LanePositions = std::array<LanePosition, warpSize>;

/// Of the context's warp, while the job is stopped.
LanePositions positionsOf(const Context &context);

/// The lane that stands for a warp: `preferred` if it is among those that run next, else the first of those.
unsigned leadingLane(const LanePositions &lanes, unsigned preferred);

/// The lane of a thread, by its number in the block. None if it is not in the context's warp.
inline LaneMask laneOfThread(const Context &context, std::uint64_t thread)
{
    return context.warp->index == thread / warpSize ? laneBit(thread % warpSize) : 0;
}

/// Whether a warp has live lanes that no barrier holds.
bool isRunnable(const sim::Block &block, unsigned warp);

} // namespace warpglass::debug
