#pragma once

#include "core/ptx/Program.h"
#include "core/sim/Lanes.h"

#include <vector>

namespace warpglass::sim {

/// Bytes in one variable or buffer, by their generic address.
struct AsyncSpan
{
    std::uint64_t address = 0;
    std::uint32_t bytes = 0;

    std::uint64_t end() const { return address + bytes; }
};

/// What an asynchronous operation reads, or what it writes.
struct AsyncFootprint
{
    AsyncFootprint() = default;

    /// Shared addresses have to be as the block of that rank in the cluster has them itself.
    AsyncFootprint(std::vector<AsyncSpan> unsorted, std::uint32_t blockRank);

    bool isShared() const;

    /// The lowest address that lies in both.
    std::optional<std::uint64_t> overlap(AsyncSpan span, std::uint32_t blockRank) const;
    std::optional<std::uint64_t> overlap(const AsyncFootprint &other) const;

    std::vector<AsyncSpan> spans; ///< Sorted, and apart.
    std::uint32_t rank = 0;
};

/// A bulk copy or a `wgmma` that has begun, and has not been waited for.
struct AsyncOperation
{
    enum class Kind : std::uint8_t {
        Load,    ///< To shared memory. It is kept by the block that it goes to, and completes at an mbarrier.
        Store,   ///< To global memory. It belongs to a bulk group of its thread.
        Product, ///< One warp's part of a `wgmma`. It belongs to a group of that warp.
    };

    Kind kind = Kind::Load;
    ptx::LineId line = ptx::LineId::None;
    ThreadId thread;
    AsyncFootprint reads;
    AsyncFootprint writes;
    bool isReduction = false;  ///< Its writes are atomic.
    std::uint32_t commits = 0; ///< How many groups have been committed since.

    // Of a Load.
    std::uint32_t barrier = 0;      ///< Its shared address.
    bool isDue = false;             ///< The barrier's phase has ended.
    std::vector<AsyncSpan> targets; ///< In the order of `data`, which arrives at the wait.
    std::vector<std::byte> data;

    std::uint32_t serial = 0; ///< Of a Product: its number among the warp's, from 1.
};

} // namespace warpglass::sim
