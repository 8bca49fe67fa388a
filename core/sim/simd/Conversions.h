#pragma once

// Conversions, on one vector of lanes. See Prelude.h for how this is included.

// clang-format off
inline Floats floatOfSigned(Ints a) { return __builtin_convertvector(a, Floats); }
inline Floats floatOfUnsigned(Words a) { return __builtin_convertvector(a, Floats); }
// clang-format on

inline Ints truncateToSigned(Floats a)
{
    constexpr float limit = 0x1p31F;
    const Ints whole = __builtin_convertvector(((a < limit) & (a > -limit)) != 0 ? a : 0, Ints);
    return whole | ((a >= limit) & 0x7fffffff) | ((a <= -limit) & ~0x7fffffff);
}

/// Right for whole numbers from 0 up to a limit below 2³¹, which is the second operand.
inline Ints isHardToTruncate(Ints /*result*/, Floats a, Floats limit)
{
    return ~((a > -1) & (a < limit));
}

// A 64-bit integer is easy to convert if its low word is all of it.
// clang-format off
inline Ints isHardForFloat(Floats /*result*/, WordPairs a) { return a.high != 0; }
inline Ints isHardForDouble(WordPairs /*result*/, WordPairs a) { return a.high != 0; }
// clang-format on

inline Floats withSignOf(Floats magnitude, Floats a)
{
    return as<Floats>(absoluteFloat(as<Words>(magnitude)) | (as<Words>(a) & 1U << 31));
}

/// Adding 2²³ leaves no room for a fraction.
inline Floats nearestWhole(Floats a)
{
    constexpr float allWhole = 0x1p23F;
    const auto magnitude = as<Floats>(absoluteFloat(as<Words>(a)));
    return magnitude < allWhole ? withSignOf(magnitude + allWhole - allWhole, a) : a;
}

inline Words roundToNearest(Floats a)
{
    return as<Words>(nearestWhole(a));
}

inline Words roundDown(Floats a)
{
    const Floats nearest = nearestWhole(a);
    return as<Words>(nearest > a ? nearest - 1 : nearest);
}

inline Words roundUp(Floats a)
{
    return negateFloat(roundDown(-a));
}

inline Words roundToZero(Floats a)
{
    return a < 0 ? roundUp(a) : roundDown(a);
}

inline WordPairs wideOf(const DoubleWidth<double>::DataType &values)
{
    const auto bits = __builtin_bit_cast(DoubleWidth<std::uint64_t>::DataType, values);
    return {__builtin_convertvector(bits, Words), __builtin_convertvector(bits >> 32, Words)};
}

inline WordPairs doubleOfFloat(Floats a)
{
    return wideOf(__builtin_convertvector(a, DoubleWidth<double>::DataType));
}

inline WordPairs doubleOfSigned(Ints a)
{
    return wideOf(__builtin_convertvector(a, DoubleWidth<double>::DataType));
}

inline WordPairs doubleOfUnsigned(Words a)
{
    return wideOf(__builtin_convertvector(a, DoubleWidth<double>::DataType));
}

inline Words floatOfDouble(WordPairs a)
{
    using Bits = DoubleWidth<std::uint64_t>::DataType;
    const Bits bits = __builtin_convertvector(a.low, Bits) | __builtin_convertvector(a.high, Bits) << 32;
    return as<Words>(
        __builtin_convertvector(__builtin_bit_cast(DoubleWidth<double>::DataType, bits), Floats));
}

// Halves are easy if they are zero, or normal and finite.

constexpr std::uint32_t halfBias = (127 - 15) << 23;
constexpr std::uint32_t halfShift = 23 - 10;

inline Words floatOfHalf(Words a)
{
    const Words magnitude = a & 0x7fff;
    return (a & 0x8000) << 16 | (magnitude == 0 ? 0 : (magnitude << halfShift) + halfBias);
}

inline Ints isHardHalf(Words /*result*/, Words a)
{
    return ((a & 0x7fff) != 0) & ((a & 0x7fff) - 0x0400 >= 0x7800);
}

inline Words halfOfFloat(Words a)
{
    const Words magnitude = absoluteFloat(a);
    const Words rounded = magnitude + (1U << (halfShift - 1)) - 1 + (magnitude >> halfShift & 1);
    return (a >> 16 & 0x8000) | (magnitude == 0 ? 0 : (rounded - halfBias) >> halfShift);
}

inline Ints isHardForHalf(Words /*result*/, Words a)
{
    const auto magnitude = as<Floats>(absoluteFloat(a));
    return ~((magnitude == 0) | ((magnitude >= 0x1p-14F) & (magnitude <= 65504)));
}
