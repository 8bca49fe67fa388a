#include "core/sim/ops/FloatFormat.h"

#include <array>
#include <cfenv>

namespace warpglass::sim {
namespace {

bool movesAway(Rounding rounding, bool isNegative)
{
    return rounding == (isNegative ? Rounding::Down : Rounding::Up);
}

/// The significand without its lowest `count` bits, rounded.
std::uint64_t shortened(ExactNumber value, int count, Rounding rounding)
{
    if (count <= 0) {
        return value.significand << -count;
    }
    constexpr std::uint64_t half = 1ULL << 63;
    const std::uint64_t kept = count < 64 ? value.significand >> count : 0;
    const std::uint64_t dropped = count <= 64 ? value.significand << (64 - count) : 1;
    if (rounding != Rounding::NearestEven) {
        return kept + (dropped != 0 && movesAway(rounding, value.isNegative) ? 1 : 0);
    }
    return kept + ((dropped | kept % 2) > half ? 1 : 0);
}

} // namespace

HostRounding::HostRounding(Rounding rounding)
{
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(modes.at(static_cast<std::size_t>(rounding)));
}

HostRounding::~HostRounding()
{
    std::fesetround(FE_TONEAREST);
}

std::uint64_t FloatFormat::encode(double value, Rounding rounding) const
{
    if (!std::isfinite(value)) {
        return std::isnan(value) ? nan() : (value < 0 ? signBit() : 0) | (largest() + 1);
    }
    return encode(format::f64.split(std::bit_cast<std::uint64_t>(value)), rounding);
}

std::uint64_t FloatFormat::encode(ExactNumber value, Rounding rounding) const
{
    const std::uint64_t sign = value.isNegative ? signBit() : 0;
    if (value.significand == 0) {
        return sign;
    }
    const int exponent =
        std::max(value.exponent + 63 - std::countl_zero(value.significand), lowestExponent());
    // The leading one, and a carry out of rounding, add themselves to the exponent field.
    const std::uint64_t magnitude = (static_cast<std::uint64_t>(exponent - lowestExponent()) << fractionBits)
                                    + shortened(value, exponent - fractionBits - value.exponent, rounding);
    const bool canOverflow = rounding == Rounding::NearestEven || movesAway(rounding, value.isNegative);
    return sign | std::min(magnitude, largest() + (canOverflow ? 1 : 0));
}

} // namespace warpglass::sim
