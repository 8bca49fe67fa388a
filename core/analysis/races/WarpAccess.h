#pragma once

#include "core/analysis/races/InstructionTraits.h"

namespace warpglass::analysis {

/// A Lamport clock. It moves on with each act of synchronisation, so what came before one has a lower time.
using LogicalTime = std::uint64_t;

/// What is remembered of a warp's access, for all its lanes together.
struct WarpAccess
{
    std::uint64_t block = 0;
    LogicalTime time = 0;
    LineId line = LineId::None;
    std::uint8_t warp = 0;
    AccessKind kind = AccessKind::Read;
    sim::Ordering ordering = sim::Ordering::Plain;
    AccessTraits traits;

    bool writes() const { return kind != AccessKind::Read; }
    bool isVolatile() const { return ordering == sim::Ordering::Volatile; }

    /// Volatile or atomic: meant to meet the accesses of other threads.
    bool isStrong() const { return ordering != sim::Ordering::Plain; }

    /// It is atomic only among the threads of its block.
    bool isForBlock() const { return isStrong() && traits.isForBlock; }
};

/// One lane's part in an access.
struct LaneAccess
{
    WarpAccess warpAccess;
    unsigned lane = 0;

    ThreadId thread() const { return {warpAccess.block, warpAccess.warp * warpSize + lane}; }
};

} // namespace warpglass::analysis
