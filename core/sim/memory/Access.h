#pragma once

#include "core/model/Trace.h"
#include "core/sim/Op.h"
#include "core/sim/memory/PendingSums.h"

#include <string>

namespace warpglass::sim {

/// How an access is ordered against those of other threads.
enum class Ordering : std::uint8_t { Plain, Volatile, Relaxed, Acquire, Release, AcquireRelease };

/// What all lanes of an access have in common. It fits Op::mode.
struct AccessForm
{
    AccessKind kind = AccessKind::Read;
    Ordering ordering = Ordering::Plain;
    std::uint8_t bytes = 4;        ///< For each lane: 1, 2, 4, 8 or 16. The address must be a multiple.
    std::uint8_t elementBytes = 4; ///< Less than `bytes` for a vector.
};

struct AsyncOperation;

/// One warp's access to memory.
struct Access : AccessForm
{
    LaneMask lanes = 0;
    bool continues = false;                        ///< Its instruction has made another, in the same request.
    const AsyncOperation *operation = nullptr;     ///< The one that it is a piece of.
    std::array<std::uint64_t, warpSize> addresses; ///< Generic, and set only for `lanes`.
};

/// The variable, buffer or chunk that an address belongs to. It is empty if there is none.
struct Region
{
    std::byte *data = nullptr; ///< Null for local memory, which is not in one piece.
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;
    bool constant = false;

    bool allows(std::uint64_t address, AccessForm form) const
    {
        const std::uint64_t offset = address - start;
        return offset < bytes && bytes - offset >= form.bytes && (address & (form.bytes - 1U)) == 0
               && (!constant || form.kind == AccessKind::Read);
    }
};

Region regionOf(const Context &context, std::uint64_t address);

inline Region sharedRegionOf(const Context &context, std::uint64_t address)
{
    const std::uint32_t variable = address::sharedVariableOf(address);
    if (address >> 32 != address::sharedHighWord || variable >= context.sharedRangeCount) {
        return {};
    }
    const SharedRange range = context.sharedRanges[variable];
    return {context.shared + (range.start & address::sharedOffsetMask), address::genericOfShared(range.start),
            range.bytes};
}

/// Finds only shared variables, and allocations that have no PendingSums.
[[gnu::always_inline]] inline Region quickRegionOf(const Context &context, std::uint64_t address)
{
    if (const std::uint64_t number = address >> address::numberShift; number < context.allocationCount)
        [[likely]] {
        const HostExtent &extent = context.allocations[number];
        return {extent.data, address::ofAllocation(number), extent.bytes, extent.constant};
    }
    return sharedRegionOf(context, address);
}

/// Finds only memory that no other host thread uses, where an atomic needs no atomic instruction.
[[gnu::always_inline]] inline Region privateRegionOf(const Context &context, std::uint64_t address)
{
    return context.isAlone ? quickRegionOf(context, address) : sharedRegionOf(context, address);
}

/// The same for 32-bit additions whose result is not used, which may also go to PendingSums.
[[gnu::always_inline]] inline Region summingRegionOf(const Context &context, std::uint64_t address)
{
    if (const std::uint64_t number = address >> address::numberShift;
        context.sums && number < context.allocationCount) {
        const HostExtent &copy = context.sums->copies()[number];
        return {copy.data, address::ofAllocation(number), copy.bytes};
    }
    return privateRegionOf(context, address);
}

/// How findings speak of a region.
struct RegionLabel
{
    std::string name;             ///< Empty if the address belongs to nothing.
    std::size_t elementBytes = 0; ///< 0 if only the accesses can tell.
    bool freed = false;
    std::vector<std::uint32_t> extents; ///< Of a shared or local array, where those are known.
};

RegionLabel labelOf(const Context &context, std::uint64_t address);

/// The bytes of each lane.
using LaneData = std::array<std::array<std::uint32_t, 4>, warpSize>;

enum class Addressing : std::uint8_t {
    Shared, ///< The high word is a constant.
    Pointer,
    Indexed, ///< The two words are the same in all lanes, and a shifted index is added.
};

/// Where an op's address is: a register's two words and a displacement.
struct AddressSlots
{
    Slot low = Slot::Zero;
    Slot high = Slot::Zero;
    std::int64_t offset = 0;
    Addressing addressing = Addressing::Pointer;
    Slot index = Slot::Zero;
    std::uint8_t indexShift = 0;
    bool signedIndex = false;
};

Access accessAt(const Context &context, AddressSlots address, AccessForm form, LaneMask lanes);

/// Reads into `data` or writes from it. Lanes that may not do so are reported and retired, so they are
/// no longer active afterwards.
void transfer(Context &context, const Op &op, const Access &access, LaneData &data);

/// Reports and retires `lanes`, whose addresses their regions do not allow.
void refuseAccess(Context &context, const Op &op, const Access &access, LaneMask lanes);

/// Reads for one lane, without an event or a finding. `bytes` is 1, 2, 4 or 8. False if it may not.
bool peek(const Context &context, unsigned lane, std::uint64_t address, unsigned bytes, std::uint64_t &value);

} // namespace warpglass::sim
