#pragma once

#include <cstdint>

namespace warpglass {

/// An IEEE-style float format of 8 or 16 bits, for showing and entering values.
class SmallFloat
{
public:
    static SmallFloat half() { return {5, 10, Infinity::Present}; }
    static SmallFloat bfloat16() { return {8, 7, Infinity::Present}; }
    static SmallFloat e4m3() { return {4, 3, Infinity::Absent}; }
    static SmallFloat e5m2() { return {5, 2, Infinity::Present}; }

    double decode(std::uint16_t bits) const;

    /// Rounds to the nearest, ties to even. What is too large becomes infinity, or NaN if there is none.
    std::uint16_t encode(double value) const;

private:
    /// Without infinities, the highest exponent holds numbers too, and only all ones are NaN.
    enum class Infinity { Present, Absent };

    SmallFloat(int exponentBits, int fractionBits, Infinity infinity);

    int m_fractionBits;
    int m_lowestExponent; ///< Of a normal number.
    int m_signBit;
    int m_overflow; ///< The bit pattern that follows the largest number.
    Infinity m_infinity;
};

} // namespace warpglass
