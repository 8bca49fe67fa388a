#pragma once

#include "core/ptx/DataType.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

/// The GPU's floating-point formats, and rounding to them.
namespace warpglass::sim {

/// In the order `.rn`, `.rz`, `.rm`, `.rp`.
enum class Rounding : std::uint8_t { NearestEven, TowardZero, Down, Up };

/// Has this thread's own arithmetic round that way for a while. The work has to read its operands from memory
/// and write its results there, or the compiler may move it out of the scope.
class HostRounding
{
public:
    explicit HostRounding(Rounding rounding);
    ~HostRounding();
    HostRounding(const HostRounding &) = delete;
    HostRounding &operator=(const HostRounding &) = delete;
};

/// A finite number before rounding: significand × 2^exponent.
struct ExactNumber
{
    bool isNegative = false;
    std::uint64_t significand = 0;
    int exponent = 0;
};

struct FloatFormat
{
    int exponentBits = 0;
    int fractionBits = 0;
    bool hasInfinity = true; ///< If not, only the pattern of all ones is no number.

    constexpr std::uint64_t signBit() const { return 1ULL << (exponentBits + fractionBits); }
    constexpr std::uint64_t smallestNormal() const { return 1ULL << fractionBits; }
    constexpr std::uint64_t nan() const { return signBit() - 1; }
    constexpr std::uint64_t largest() const
    {
        return (hasInfinity ? signBit() - smallestNormal() : nan()) - 1;
    }

    /// That of the smallest normal number.
    constexpr int lowestExponent() const { return 2 - (1 << (exponentBits - 1)); }

    /// A subnormal number becomes zero, and keeps its sign.
    constexpr std::uint64_t flushed(std::uint64_t bits) const
    {
        return (bits & nan()) < smallestNormal() ? bits & signBit() : bits;
    }

    /// The bits must be those of a finite number.
    constexpr ExactNumber split(std::uint64_t bits) const
    {
        const std::uint64_t magnitude = bits & nan();
        const std::uint64_t binade = std::max<std::uint64_t>(magnitude >> fractionBits, 1) - 1;
        return {(bits & signBit()) != 0, magnitude - (binade << fractionBits),
                static_cast<int>(binade) + lowestExponent() - fractionBits};
    }

    /// For formats narrower than a double. Higher bits are ignored.
    double decode(std::uint64_t bits) const;

    /// Every NaN becomes the GPU's usual one, which has all bits set but the sign.
    std::uint64_t encode(double value, Rounding rounding) const;
    std::uint64_t encode(ExactNumber value, Rounding rounding) const;

    /// The same with Rounding::NearestEven but faster, for formats narrower than a double.
    std::uint64_t encode(double value) const;

    /// Whether `.ftz` flushes a result: if it is too small after rounding to a normal number's precision.
    bool vanishes(double value, Rounding rounding = Rounding::NearestEven) const
    {
        return (encode(2 * value, rounding) & nan()) < 2 * smallestNormal();
    }
};

namespace format {
inline constexpr FloatFormat e4m3{4, 3, false};
inline constexpr FloatFormat e5m2{5, 2};
inline constexpr FloatFormat f16{5, 10};
inline constexpr FloatFormat bf16{8, 7};
inline constexpr FloatFormat tf32{8, 10}; ///< It lies in the high bits of a word.
inline constexpr FloatFormat f32{8, 23};
inline constexpr FloatFormat f64{11, 52};
} // namespace format

/// For a packed type, the format of each element.
constexpr const FloatFormat &formatOf(ptx::DataType type)
{
    using enum ptx::DataType;
    switch (type) {
    case E4M3x2:
        return format::e4m3;
    case E5M2x2:
        return format::e5m2;
    case F16:
    case F16x2:
        return format::f16;
    case BF16:
    case BF16x2:
        return format::bf16;
    case TF32:
        return format::tf32;
    case F64:
        return format::f64;
    default:
        return format::f32;
    }
}

constexpr bool isHalf(ptx::DataType type)
{
    return type >= ptx::DataType::F16 && type <= ptx::DataType::BF16x2;
}

constexpr bool isHalfPair(ptx::DataType type)
{
    return type == ptx::DataType::F16x2 || type == ptx::DataType::BF16x2;
}

/// The exponent is from -1022 to 1023. Below that, -1023 gives zero.
inline double twoToThe(int exponent)
{
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << format::f64.fractionBits);
}

inline double FloatFormat::decode(std::uint64_t bits) const
{
    using Limits = std::numeric_limits<double>;
    const ExactNumber value = split(bits);
    double magnitude = static_cast<int>(value.significand) * twoToThe(value.exponent);
    if ((bits & nan()) > largest()) {
        magnitude = hasInfinity && (bits & nan()) == largest() + 1 ? Limits::infinity() : Limits::quiet_NaN();
    }
    return value.isNegative ? -magnitude : magnitude;
}

inline std::uint64_t FloatFormat::encode(double value) const
{
    if (std::isnan(value)) {
        return nan();
    }
    // Adding a power of two whose last bit is worth as much as this format's makes the host do the rounding.
    const double magnitude = std::min(std::abs(value), twoToThe(3 - lowestExponent()));
    const int exponent =
        std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023, lowestExponent());
    const double ballast = twoToThe(exponent + 52 - fractionBits);
    const auto significand =
        std::bit_cast<std::uint64_t>(magnitude + ballast) - std::bit_cast<std::uint64_t>(ballast);
    const std::uint64_t bits =
        (static_cast<std::uint64_t>(exponent - lowestExponent()) << fractionBits) + significand;
    return (std::signbit(value) ? signBit() : 0) | std::min(bits, largest() + 1);
}

/// What `.ftz` does to an operand and to a result.
inline float flushed(float value)
{
    return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
}

/// The GPU's f32 arithmetic has a single NaN.
inline float canonical(float value)
{
    return std::isnan(value) ? std::bit_cast<float>(0x7fffffff) : value;
}

/// f64 arithmetic passes a NaN on, but sets the bit that makes it a quiet one.
inline double quieted(double value)
{
    return std::isnan(value) ? std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | 1ULL << 51)
                             : value;
}

/// What `.sat` does. A NaN becomes zero.
template <class T>
T saturated(T value)
{
    return value > 0 ? std::min(value, T{1}) : 0;
}

} // namespace warpglass::sim
