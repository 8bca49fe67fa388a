#pragma once

#include "core/sim/ops/FloatFormat.h"

#include <span>

/// The arithmetic of a tensor core of compute capability 9.0, which is not that of IEEE 754.
///
/// It multiplies exactly. It then lines up all products and the addend with the one that has the largest
/// exponent, cuts off what lies more than 25 bits below that, adds what is left exactly, and rounds once.
namespace warpglass::sim {

/// A number with the exponent that its format stores, which for a subnormal number is not its own.
struct TensorValue
{
    double value;
    int exponent;
};

TensorValue tensorValueOf(const FloatFormat &format, std::uint64_t bits);

/// How many bits below the largest exponent are kept: as a rule, and by `wgmma` of fp8.
constexpr int usualKeptBits = 25;
constexpr int fp8KeptBits = 13;

/// The dot product of `a` and `b` plus `addend`, before the last rounding.
double tensorDotProduct(std::span<const TensorValue> a, std::span<const TensorValue> b, TensorValue addend,
                        int keptBits = usualKeptBits);

} // namespace warpglass::sim
