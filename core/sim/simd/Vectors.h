#pragma once

// The host's vectors, of `width` words each. See Prelude.h for how this is included.

using Words [[gnu::vector_size(4 * width), gnu::may_alias]] = std::uint32_t;
using Ints [[gnu::vector_size(4 * width), gnu::may_alias]] = std::int32_t;
using Floats [[gnu::vector_size(4 * width), gnu::may_alias]] = float;
using Longs [[gnu::vector_size(4 * width)]] = std::uint64_t;
using Doubles [[gnu::vector_size(4 * width)]] = double;

/// A 64-bit value for each word. It takes two of the host's vectors, so no function may take or return one.
template <class Element>
struct DoubleWidth
{
    using DataType [[gnu::vector_size(8 * width)]] = Element;
};

constexpr unsigned vectorsPerRow = warpSize / width;
constexpr LaneMask vectorLanes = (1U << width) - 1;

template <class To, class From>
To as(From vector)
{
    return __builtin_bit_cast(To, vector);
}

inline Words *vectorsAt(const Context &context, Slot slot)
{
    return reinterpret_cast<Words *>(&context.row(slot));
}

inline Words laneNumbers()
{
    alignas(64) static constexpr std::array<std::uint32_t, 16> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                       8, 9, 10, 11, 12, 13, 14, 15};
    return *reinterpret_cast<const Words *>(numbers.data());
}
