#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpglass::sim {

constexpr unsigned warpSize = 32;

/// One bit for each lane of a warp.
using LaneMask = std::uint32_t;
constexpr LaneMask allLanes = 0xffffffff;

constexpr LaneMask laneBit(unsigned lane)
{
    return LaneMask{1} << lane;
}

constexpr unsigned firstLane(LaneMask lanes)
{
    return std::countr_zero(lanes);
}

constexpr unsigned lastLane(LaneMask lanes)
{
    return warpSize - 1 - std::countl_zero(lanes);
}

/// Without a processor flag, std::popcount is a call into the compiler's library.
constexpr unsigned laneCount(LaneMask lanes)
{
    const LaneMask pairs = lanes - (lanes >> 1 & 0x55555555);
    const LaneMask nibbles = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
    return ((nibbles + (nibbles >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/// A 32-bit register of a whole warp. A 64-bit register is two rows, the low words first. Narrower values
/// lie in a word's low bits.
struct alignas(64) Row : std::array<std::uint32_t, warpSize>
{
};

/// Where a row lies among a warp's registers, in bytes. The first row holds zeros.
///
/// Each slot also stands for a predicate, which is one LaneMask. These lie in front of the first row, in
/// reverse order. So whatever a slot is used for, a lane changes only its own word and its own bit.
enum class Slot : std::uint32_t { Zero };

constexpr Slot rowAfter(Slot slot, unsigned rows = 1)
{
    return static_cast<Slot>(static_cast<std::uint32_t>(slot) + rows * sizeof(Row));
}

constexpr std::uint32_t rowNumber(Slot slot)
{
    return static_cast<std::uint32_t>(slot) / sizeof(Row);
}

/// How many rows' room the predicates of that many slots take, or one bit for each of them.
constexpr std::uint32_t predicateRowsFor(std::uint32_t slots)
{
    return (slots + warpSize - 1) / warpSize;
}

/// `for (const unsigned lane : LanesOf(mask))`
class LanesOf
{
public:
    explicit constexpr LanesOf(LaneMask lanes)
        : m_rest(lanes)
    {}

    constexpr LanesOf begin() const { return *this; }
    static constexpr LanesOf end() { return LanesOf(0); }
    constexpr unsigned operator*() const { return firstLane(m_rest); }
    constexpr void operator++() { m_rest &= m_rest - 1; }
    constexpr bool operator==(const LanesOf &) const = default;

private:
    LaneMask m_rest;
};

/// With these, a loop over all lanes needs no branch, and so becomes vector instructions.
inline constexpr Row laneBits = [] {
    Row bits{};
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        bits[lane] = laneBit(lane);
    }
    return bits;
}();

/// Those of `lanes` that have the same word as the first of them.
inline LaneMask lanesLikeFirst(const Row &row, LaneMask lanes)
{
    const std::uint32_t wanted = row[firstLane(lanes)];
    std::uint32_t differences = 0;
    for (const std::uint32_t word : row) {
        differences |= word ^ wanted;
    }
    if (differences == 0) {
        return lanes;
    }
    LaneMask alike = 0;
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        alike |= laneBits[lane] & -static_cast<LaneMask>(row[lane] == wanted);
    }
    return alike & lanes;
}

inline void fillLanes(Row &row, std::uint32_t word, LaneMask lanes)
{
    if (lanes == allLanes) {
        row.fill(word);
    } else if (lanes != 0) {
        for (unsigned lane = 0; lane < warpSize; ++lane) {
            row[lane] ^= (row[lane] ^ word) & -static_cast<LaneMask>((laneBits[lane] & lanes) != 0);
        }
    }
}

inline void copyLanes(const Row &from, Row &to, LaneMask lanes)
{
    if (lanes == allLanes) {
        to = from;
        return;
    }
    const Row words = from;
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        to[lane] ^= (to[lane] ^ words[lane]) & -static_cast<LaneMask>((laneBits[lane] & lanes) != 0);
    }
}

} // namespace warpglass::sim
