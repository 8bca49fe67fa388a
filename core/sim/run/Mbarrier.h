#pragma once

#include "core/sim/run/Cluster.h"

/// Barriers that live in shared memory, and that threads arrive at and wait for separately.
namespace warpglass::sim {

/// The eight bytes of a barrier, which are opaque to a kernel. An arrival's token is the state before it.
struct MbarrierState
{
    std::uint64_t expected : 20;
    std::uint64_t pending : 20;
    std::int64_t
        bytes : 22; ///< Of copies that the phase also waits for. They may finish before they are announced.
    std::uint64_t isValid : 1;
    std::uint64_t phase : 1;

    bool lacksOnlyBytes() const { return isValid != 0 && pending == 0 && bytes != 0; }
};

enum class MbarrierAction : std::uint8_t { Initialise, Invalidate, Arrive, Drop, ExpectBytes, CompleteBytes };

/// `address` is the block's own for it.
MbarrierState mbarrierAt(const Block &block, std::uint32_t address);

/// Where a lane's barrier is. If it has none, the lane is reported and the block is null.
ClusterAddress findMbarrier(Context &context, const Op &op, const Access &access, unsigned lane,
                            bool mustBeValid);

/// Returns the state before. A lane that may not do it is reported.
MbarrierState changeMbarrier(Context &context, const Op &op, unsigned lane, ClusterAddress barrier,
                             MbarrierAction action, std::uint32_t amount);

} // namespace warpglass::sim
