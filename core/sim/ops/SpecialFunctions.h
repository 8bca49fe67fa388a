#pragma once

#include "core/sim/ops/SpecialFunctionTables.h"

/// A GPU's special function unit, bit for bit. It reduces its argument to 23 bits, picks a parabola by the
/// highest of them, and evaluates that in fixed point for the rest.
///
/// The arguments must not be subnormal. The results have more bits than the unit delivers: cut them off.
namespace warpglass::sim::special {

constexpr unsigned offsetBits = 17; ///< Of the x within a segment.
constexpr int resultBits = 40;

/// By a quarter of x, whose lowest two bits are in no product that the squarer keeps.
using RoughSquares = std::array<std::uint16_t, (1U << offsetBits) / 4>;
extern const RoughSquares roughSquares;

/// The place is a segment's number, followed by x.
template <std::size_t count>
std::int64_t interpolate(const ParabolaTable<count> &table, std::int64_t place)
{
    const Parabola &parabola = table.segments[place >> offsetBits];
    const std::int64_t x = place & ((1 << offsetBits) - 1);
    return (std::int64_t{parabola.constant} << 14) + parabola.linear * x
           + 2 * parabola.quadratic * roughSquares[x >> 2] + table.bias;
}

double reciprocal(double a);
double reciprocalRoot(double a);
double squareRoot(double a);
double powerOfTwo(double a);
double logarithm(double a);

/// These take whole turns, not radians.
double sine(double turns);
double cosine(double turns);

} // namespace warpglass::sim::special
