#pragma once

#include "core/model/Scalar.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>

/// Integer arithmetic that several instruction families need.
namespace warpglass::sim {

__extension__ using Uint128 = unsigned __int128;

/// The lowest `width` bits as a number. The width is from 1 to 64.
constexpr std::int64_t extended(std::uint64_t bits, unsigned width, bool isSigned)
{
    const unsigned spare = 64 - width;
    return isSigned ? static_cast<std::int64_t>(bits << spare) >> spare
                    : static_cast<std::int64_t>(bits << spare >> spare);
}

/// The nearest number that `width` bits can hold. The width is from 1 to 32.
constexpr std::int64_t clampedTo(unsigned width, bool isSigned, std::int64_t value)
{
    const std::int64_t end = std::int64_t{1} << (isSigned ? width - 1 : width);
    return std::clamp(value, isSigned ? -end : 0, end - 1);
}

/// What becomes of a count of bits that is more than a word has: `.wrap` or `.clamp`.
enum class ShiftMode : std::uint32_t { Wraps, Clamps };

constexpr std::uint32_t limited(ShiftMode excess, std::uint32_t count)
{
    return excess == ShiftMode::Clamps ? std::min(count, 32U) : count % 32;
}

template <class T>
constexpr T lowProduct(T a, T b)
{
    return static_cast<T>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

template <class T>
constexpr T highProduct(T a, T b)
{
    using Product = std::conditional_t<std::is_signed_v<T>, Int128, Uint128>;
    return static_cast<T>(Product{a} * b >> (8 * sizeof(T)));
}

} // namespace warpglass::sim
