#include "core/sim/ops/SpecialFunctions.h"

#include "core/sim/ops/FloatFormat.h"

namespace warpglass::sim::special {
namespace {

constexpr unsigned fractionBits = 23;
constexpr std::int64_t one = 1 << fractionBits;

/// The highest 15 bits of x², roughly: the squarer leaves out the partial products that lie below them.
std::uint16_t roughSquare(std::uint32_t x)
{
    constexpr unsigned lowestKept = 19;
    std::uint32_t sum = 0;
    for (unsigned bit = (lowestKept + 1) / 2; bit < offsetBits; ++bit) {
        if ((x >> bit & 1) != 0) {
            sum += (1U << (2 * bit - lowestKept)) + (x % (1U << bit) >> (lowestKept - 1 - bit));
        }
    }
    return sum;
}

double scaled(std::int64_t result, int exponent)
{
    return static_cast<double>(result) * twoToThe(-resultBits) * twoToThe(exponent);
}

/// A normal number's magnitude is (1 + fraction / 2²³) × 2^exponent.
struct FloatParts
{
    explicit FloatParts(double value)
        : exponent(static_cast<int>(std::bit_cast<std::uint64_t>(std::abs(value)) >> 52) - 1023)
        , fraction(std::bit_cast<std::int64_t>(value) >> (52 - fractionBits) & (one - 1))
    {}

    /// In the tables of roots, where an odd exponent picks the second half.
    std::int64_t rootPlace() const { return (exponent & 1) * one + fraction; }

    int exponent;
    std::int64_t fraction;
};

bool isPositiveNumber(double a)
{
    return a > 0 && a <= std::numeric_limits<double>::max();
}

/// The sine of an angle that is not negative, and is some quarters of a turn further on.
double shiftedSine(double turns, int quarters)
{
    if (!std::isfinite(turns)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const auto angle = static_cast<std::int64_t>((turns - std::floor(turns)) * 4 * one) + quarters * one;
    const bool falls = (angle & one) != 0;
    const double magnitude = scaled(interpolate(sineTable, (falls ? ~angle : angle) & (one - 1)), 0);
    return (angle & 2 * one) != 0 ? -magnitude : magnitude;
}

} // namespace

const RoughSquares roughSquares = [] {
    RoughSquares squares{};
    for (std::uint32_t index = 0; index < squares.size(); ++index) {
        squares[index] = roughSquare(4 * index);
    }
    return squares;
}();

double reciprocal(double a)
{
    const FloatParts parts(a);
    return std::isnormal(a)
               ? std::copysign(scaled(interpolate(reciprocalTable, 2 * parts.fraction), -parts.exponent), a)
               : 1 / a;
}

double reciprocalRoot(double a)
{
    const FloatParts parts(a);
    if (!isPositiveNumber(a) || parts.rootPlace() == 0) {
        return 1 / std::sqrt(a);
    }
    return scaled(interpolate(reciprocalRootTable, parts.rootPlace()), -(parts.exponent >> 1));
}

double squareRoot(double a)
{
    const FloatParts parts(a);
    return isPositiveNumber(a) ? scaled(interpolate(squareRootTable, parts.rootPlace()), parts.exponent >> 1)
                               : std::sqrt(a);
}

double powerOfTwo(double a)
{
    constexpr double beyondRange = 256;
    if (std::isnan(a)) {
        return a;
    }
    auto fixed = static_cast<std::int64_t>(std::min(std::abs(a), beyondRange) * one);
    if (a < 0) {
        fixed = fixed % one == 0 ? -fixed : ~fixed;
    }
    return scaled(interpolate(powerOfTwoTable, fixed & (one - 1)), static_cast<int>(fixed >> fractionBits));
}

double logarithm(double a)
{
    if (!isPositiveNumber(a) || a == 1) {
        return std::log2(a);
    }
    // The sum loses its lowest bits, and a negative one gets its magnitude by inverting the rest.
    constexpr int lostBits = 4;
    const FloatParts parts(a);
    const std::int64_t sum =
        (interpolate(logarithmTable, parts.fraction) + (std::int64_t{parts.exponent} << resultBits))
        >> lostBits;
    return scaled(sum < 0 ? sum + 1 : sum, lostBits);
}

double sine(double turns)
{
    return std::copysign(1.0, turns) * shiftedSine(std::abs(turns), 0);
}

double cosine(double turns)
{
    return shiftedSine(std::abs(turns), 1);
}

} // namespace warpglass::sim::special
