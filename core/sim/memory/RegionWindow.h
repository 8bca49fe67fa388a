#pragma once

#include "core/sim/memory/Access.h"

#include <algorithm>

namespace warpglass::sim {

/// Where an op that touches memory keeps its address. Its AccessForm is in Op::mode.
enum AccessSlot : std::uint8_t { AddressLow, AddressHigh, AddressIndex, FirstData };

/// What such an op keeps in Op::table.
struct AccessDetails
{
    Addressing addressing = Addressing::Pointer;
    std::uint8_t indexShift = 0;
    bool signedIndex = false;
    bool signedData = false; ///< Narrow elements are extended with their sign.
};

/// The region that one lane's address is in, prepared so that the other lanes need one comparison each.
/// A lane's key is its index, or else the low word of its address. A lane outside the window may still be
/// allowed: transfer() decides.
struct RegionWindow
{
    std::byte *data = nullptr;
    std::uint32_t firstKey = 0;
    std::uint32_t places = 0;     ///< How many aligned accesses fit.
    std::uint32_t keyShift = 0;   ///< Neighbouring places differ by 1 << keyShift in their keys,
    std::uint32_t placeShift = 0; ///< and by 1 << placeShift in their addresses.

    /// Rotating makes the place of a misaligned key too large.
    std::uint32_t placeOf(std::uint32_t key) const
    {
        return std::rotr(key - firstKey, static_cast<int>(keyShift));
    }
    std::byte *at(std::uint32_t place) const { return data + (std::uint64_t{place} << placeShift); }
};

template <Addressing addressing>
const Row &keysOf(const Context &context, const Op &op)
{
    return context.row(op.operands[addressing == Addressing::Indexed ? AddressIndex : AddressLow]);
}

template <unsigned bytes>
[[gnu::always_inline]] inline RegionWindow sharedWindow(const Context &context, const Op &op, unsigned lane)
{
    constexpr std::uint32_t shift = std::countr_zero(bytes);
    const auto offset = static_cast<std::uint32_t>(op.offset);
    const std::uint32_t variable =
        address::sharedVariableOf(context.row(op.operands[AddressLow])[lane] + offset);
    if (variable >= context.sharedRangeCount || context.sharedRanges[variable].start % bytes != 0)
        [[unlikely]] {
        return {.keyShift = shift, .placeShift = shift};
    }
    const SharedRange range = context.sharedRanges[variable];
    return {context.shared + (range.start & address::sharedOffsetMask), range.start - offset,
            range.bytes / bytes, shift, shift};
}

/// With Addressing::Pointer, the window is only for lanes that have the same high word as `lane`.
template <Addressing addressing, unsigned bytes, AccessKind kind, auto findRegion = quickRegionOf>
[[gnu::always_inline]] inline RegionWindow windowFor(const Context &context, const Op &op, unsigned lane)
{
    if constexpr (addressing == Addressing::Shared) {
        return sharedWindow<bytes>(context, op, lane);
    }
    constexpr bool indexed = addressing == Addressing::Indexed;
    constexpr std::uint32_t keyShift = indexed ? 0 : std::countr_zero(bytes);
    const std::uint32_t shift = indexed ? std::bit_cast<AccessDetails>(op.table).indexShift : keyShift;
    const std::uint32_t low = context.row(op.operands[AddressLow])[lane];
    const std::uint64_t keyZero =
        (std::uint64_t{context.row(op.operands[AddressHigh])[lane]} << 32) + (indexed ? low : 0) + op.offset;
    const Region region = findRegion(context, indexed ? keyZero : keyZero + low);
    const auto lead = static_cast<std::int64_t>(keyZero - region.start);
    if (!region.data || keyZero % bytes != 0 || (kind != AccessKind::Read && region.constant)) [[unlikely]] {
        return {.keyShift = keyShift, .placeShift = shift};
    }
    const std::int64_t first = std::max<std::int64_t>(0, -(lead >> shift));
    const std::int64_t last = (static_cast<std::int64_t>(region.bytes) - std::int64_t{bytes} - lead) >> shift;
    const std::int64_t end = std::min<std::int64_t>(last + 1, indexed ? 1U << 31 : allLanes >> keyShift);
    if (first >= end) [[unlikely]] {
        return {.keyShift = keyShift, .placeShift = shift};
    }
    return {region.data + (lead + (first << shift)), static_cast<std::uint32_t>(first << keyShift),
            static_cast<std::uint32_t>(end - first), keyShift, shift};
}

/// What an op accesses, lane by lane.
Access accessOf(const Context &context, const Op &op, LaneMask lanes);

/// These load or store for some of the active lanes, whatever their addresses. From operands[FirstData]
/// the op has up to four pieces: the words of its elements, or narrower elements.
void loadLanes(Context &context, const Op &op, LaneMask lanes);
void storeLanes(Context &context, const Op &op, LaneMask lanes);

/// Likewise for an atomic addition of the 32-bit integers in operands[FirstData].
void addLanes(Context &context, const Op &op, LaneMask lanes);

/// What storeLanes() would store.
LaneData dataToStore(const Context &context, const Op &op, LaneMask lanes);

} // namespace warpglass::sim
