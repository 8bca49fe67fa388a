#pragma once

#include "core/sim/run/LaunchState.h"

namespace warpglass::sim {

enum class SliceEnd : std::uint8_t {
    Stepped,  ///< The one op that was asked for has run, or the InstructionGate is shut.
    Worked,   ///< A slice was spent.
    Polled,   ///< A slice was spent, perhaps on waiting for another thread.
    Finished, ///< All threads have.
    Stuck,    ///< Every thread that is left waits for another of them.
    LaunchEnded,
};

enum class StepSize : std::uint8_t { Slice, OneOp };

/// Runs a block's warps in turn. Any mixture of step sizes runs the same ops in the same order.
SliceEnd takeTurn(LaunchState &launch, Block &block, StepSize stepSize, PendingSums *sums);

} // namespace warpglass::sim
