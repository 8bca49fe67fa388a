#pragma once

#include "core/sim/memory/Access.h"
#include "core/sim/run/Block.h"

namespace warpglass::sim {

/// An access as an Observer sees it: the lanes that are allowed, and that lie near each other in one region.
/// Most accesses are one MemoryAccess.
struct MemoryAccess : AccessForm
{
    address::Kind space = address::Kind::Allocation;
    Region region;
    LaneMask lanes = 0;
    std::uint64_t first = 0; ///< Where the first lane is, in bytes from the region's start.
    std::uint8_t runLength =
        0;                  ///< How many lanes there are, if they are neighbours in the warp and in memory.
    bool continues = false; ///< Other lanes of the same access came in an earlier MemoryAccess.
    const LaneData *data = nullptr; ///< Null if the op has its data in registers, from operands[FirstData].
    const AsyncOperation *operation = nullptr; ///< The one that it is a piece of.
    /// Set for shared memory that was reached through `mapa`. The region's start is as that block has it
    /// itself.
    const Block *owner = nullptr;
    Row steps; ///< Signed bytes from the first lane to each. 0 for those that take no part.

    std::uint64_t offsetOf(unsigned lane) const { return first + static_cast<std::int32_t>(steps[lane]); }
    std::uint64_t addressOf(unsigned lane) const { return region.start + offsetOf(lane); }

    bool isShared() const { return space == address::Kind::Shared; }
    bool isGlobal() const
    {
        return space == address::Kind::Heap || (space == address::Kind::Allocation && !region.constant);
    }
};

/// Tells the observers about an access that an op carries out by itself. `data` is what a write stores.
void announce(const Context &context, const Op &op, const Access &access, const LaneData *data);

/// The same for a read of an asynchronous operation that is over. See Observer::completingRead().
void announceCompletion(const Context &context, const Access &access);

/// The block whose shared memory is accessed.
inline const Block &ownerOf(const Context &context, const MemoryAccess &access)
{
    return access.owner != nullptr ? *access.owner : *context.block;
}

/// The handler of an op that is a copy of the access after it, and announces that lane by lane.
const Op *announceAccess(Context &context, const Op &op);

/// The bytes that each lane of a plain or volatile write is about to store.
LaneData storedData(const Context &context, const Op &op, const MemoryAccess &memoryAccess);

} // namespace warpglass::sim
