#include "core/base/SmallFloat.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpglass {

SmallFloat::SmallFloat(int exponentBits, int fractionBits, Infinity infinity)
    : m_fractionBits(fractionBits)
    , m_lowestExponent(2 - (1 << (exponentBits - 1)))
    , m_signBit(1 << (exponentBits + fractionBits))
    , m_overflow(m_signBit - (infinity == Infinity::Present ? 1 << fractionBits : 1))
    , m_infinity(infinity)
{}

double SmallFloat::decode(std::uint16_t bits) const
{
    const int magnitude = bits & (m_signBit - 1);
    const double sign = (bits & m_signBit) != 0 ? -1 : 1;
    if (magnitude == m_overflow && m_infinity == Infinity::Present) {
        return sign * std::numeric_limits<double>::infinity();
    }
    if (magnitude >= m_overflow) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const int binade = std::max((magnitude >> m_fractionBits) - 1, 0);
    const int significand = magnitude - (binade << m_fractionBits);
    return sign * std::ldexp(significand, binade + m_lowestExponent - m_fractionBits);
}

std::uint16_t SmallFloat::encode(double value) const
{
    if (std::isnan(value)) {
        return static_cast<std::uint16_t>(m_signBit - 1);
    }
    const int sign = std::signbit(value) ? m_signBit : 0;
    if (std::isinf(value)) {
        return static_cast<std::uint16_t>(sign | m_overflow);
    }
    const int exponent = std::max(std::ilogb(value), m_lowestExponent);
    const double significand = std::nearbyint(std::ldexp(std::abs(value), m_fractionBits - exponent));
    // The significand's leading one, and a carry out of rounding, add themselves to the exponent field.
    const int magnitude = ((exponent - m_lowestExponent) << m_fractionBits) + static_cast<int>(significand);
    return static_cast<std::uint16_t>(sign | std::min(magnitude, m_overflow));
}

} // namespace warpglass
