#pragma once

#include <cstdint>

namespace warpglass {

/// How many units it takes to hold `amount`.
constexpr std::uint64_t divideRoundingUp(std::uint64_t amount, std::uint64_t unit)
{
    return (amount + unit - 1) / unit;
}

/// The least multiple of `unit` that holds `amount`.
constexpr std::uint64_t roundUpTo(std::uint64_t amount, std::uint64_t unit)
{
    return divideRoundingUp(amount, unit) * unit;
}

} // namespace warpglass
