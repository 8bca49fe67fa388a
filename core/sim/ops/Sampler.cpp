#include "core/sim/ops/Sampler.h"

#include "core/sim/Lanes.h"
#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/Integers.h"

namespace warpglass::sim {
namespace {

using enum TextureAddressMode;
using Corners = std::array<std::uint32_t, cornerCount>;

/// Places between texels, and weights, are counted in these parts.
constexpr std::uint32_t one = 256;

/// The two texels around a place on one axis. Nothing stands for the border.
struct AxisSample
{
    std::array<std::optional<std::uint32_t>, 2> texels{0, 0};
    std::uint32_t fraction = 0;
};

std::optional<std::uint32_t> addressed(std::int64_t index, std::int64_t size, TextureAddressMode mode)
{
    const std::int64_t period = mode == Mirror ? 2 * size : size;
    const std::int64_t wrapped = (index % period + period) % period;
    switch (mode) {
    case Wrap:
    case Mirror:
        return wrapped < size ? wrapped : period - 1 - wrapped;
    case Clamp:
        return std::clamp<std::int64_t>(index, 0, size - 1);
    default:
        return index == wrapped ? std::optional<std::uint32_t>(index) : std::nullopt;
    }
}

/// A normalized coordinate is cut to fixed point before it is scaled, and a large texture gets more bits.
double scaledCoordinate(double coordinate, std::uint32_t size, const TextureLayout &layout)
{
    const std::uint32_t slices = layout.memory == TextureMemory::LayeredArray ? 0 : layout.depth;
    const std::uint32_t largest = std::max({layout.width, layout.height, slices});
    const int bits = 21 + (largest > 8192 ? 1 : 0) + (largest > 65536 ? 1 : 0);
    return std::floor(coordinate * twoToThe(bits)) * twoToThe(-bits) * size;
}

AxisSample sampleAxis(const TextureView &texture, Sampling sampling, unsigned axis, float coordinate)
{
    constexpr double farOutside = 1 << 20;
    const TextureLayout &layout = texture.layout;
    const std::uint32_t size = std::array{layout.width, layout.rows(), layout.slices()}[axis];
    const bool isNormalized = texture.modes.hasNormalizedCoordinates;
    const TextureAddressMode mode =
        isNormalized || texture.modes.address[axis] == Border ? texture.modes.address[axis] : Clamp;

    double place =
        mode == Wrap || mode == Mirror ? std::fmod(flushed(coordinate), 2.0F) : flushed(coordinate);
    place = std::isnan(place) ? 0 : std::clamp(place, -farOutside, farOutside);
    place = isNormalized ? scaledCoordinate(place, size, layout) : place;
    if (sampling == Sampling::Filtered && mode == Clamp) {
        place = std::clamp(place, 0.5, size - 0.5);
    }
    // A texel's value lies at its middle, and the fraction is rounded to the nearest.
    const auto fixed = static_cast<std::int64_t>(
        sampling == Sampling::Nearest ? std::floor(place) * one : std::floor((place - 0.5) * one + 0.5));
    const std::int64_t index = fixed >> std::countr_zero(one);
    return {{addressed(index, size, mode), addressed(index + 1, size, mode)},
            static_cast<std::uint32_t>(fixed) % one};
}

/// The whole is split along z, then x, then y, and rounded each time, so that the weights always add up.
Corners weightsOf(std::uint32_t x, std::uint32_t y, std::uint32_t z)
{
    const auto part = [](std::uint32_t whole, std::uint32_t fraction) {
        return (whole * fraction + one / 2) / one;
    };
    Corners weights{};
    for (const unsigned first : {0, 4}) {
        const std::uint32_t slice = first == 0 ? one - z : z;
        const std::uint32_t right = part(slice, x);
        weights[first] = part(slice - right, one - y);
        weights[first + 2] = slice - right - weights[first];
        weights[first + 3] = part(right, y);
        weights[first + 1] = right - weights[first + 3];
    }
    return weights;
}

bool isSignedChannel(ScalarKind channel)
{
    return channel == ScalarKind::Int8 || channel == ScalarKind::Int16 || channel == ScalarKind::Int32;
}

std::int64_t integerOf(ScalarKind channel, std::uint32_t bits)
{
    return extended(bits, 8 * sizeOf(channel), isSignedChannel(channel));
}

std::int64_t largestOf(ScalarKind channel)
{
    return (std::int64_t{1} << (8 * sizeOf(channel) - (isSignedChannel(channel) ? 1 : 0))) - 1;
}

std::uint32_t normalized(std::int64_t value, std::int64_t largest)
{
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::max(value, -largest))
                                        / static_cast<float>(largest));
}

/// Integers are filtered to 16 bits.
std::uint32_t filterIntegers(ScalarKind channel, const TexelFootprint &footprint, const Corners &bits)
{
    std::int64_t sum = 0;
    for (const unsigned corner : LanesOf(footprint.corners)) {
        sum += footprint.weights[corner] * integerOf(channel, bits[corner]);
    }
    if (channel == ScalarKind::Int8) {
        // This scales 127 × 256 to 32,767.
        return normalized(sum + (((sum >> 4) * 257 + 1024) >> 11), largestOf(ScalarKind::Int16));
    }
    const std::int64_t wide = ((channel == ScalarKind::UInt8 ? sum * 257 : sum) + one / 2) >> 8;
    return normalized(wide, largestOf(isSignedChannel(channel) ? ScalarKind::Int16 : ScalarKind::UInt16));
}

int exponentOf(double value, const FloatFormat &format)
{
    return value == 0 ? format.lowestExponent() : std::max(std::ilogb(value), format.lowestExponent());
}

/// Each slice's texels are lined up with its largest, and keep four bits more than their format has. The
/// slices are lined up at a multiple of four bits. The sum is rounded once, with ties away from zero.
double weightedSum(const FloatFormat &format, const Corners &weights,
                   const std::array<double, cornerCount> &values)
{
    const int keptBits = format.fractionBits + 4;
    std::array exponents{format.lowestExponent(), format.lowestExponent()};
    for (unsigned corner = 0; corner < cornerCount; ++corner) {
        int &exponent = exponents[corner / 4];
        exponent = weights[corner] != 0 ? std::max(exponent, exponentOf(values[corner], format)) : exponent;
    }
    std::array<double, 2> slices{};
    for (unsigned corner = 0; corner < cornerCount; ++corner) {
        const double unit = twoToThe(exponents[corner / 4] - keptBits);
        slices[corner / 4] += std::trunc(values[corner] / unit) * unit * weights[corner];
    }
    const double unit = twoToThe(((std::ranges::max(exponents) + 3) & ~3) - 3 - keptBits);
    const double sum = (std::floor(slices[0] / unit) + std::floor(slices[1] / unit)) * unit / one;
    const double ulp = twoToThe(exponentOf(sum, format) - format.fractionBits);
    return sum == 0 ? 0 : std::round(sum / ulp) * ulp;
}

std::uint32_t filterFloats(ScalarKind channel, const TexelFootprint &footprint, const Corners &bits)
{
    const bool isHalf = channel == ScalarKind::Half;
    const FloatFormat &format = isHalf ? format::f16 : format::f32;
    std::array<double, cornerCount> values{};
    double plainSum = -0.0;
    for (const unsigned corner : LanesOf(footprint.corners)) {
        values[corner] = format.decode(isHalf ? bits[corner] : format.flushed(bits[corner]));
        plainSum += values[corner];
    }
    if (std::isnan(plainSum)) {
        return format::f32.nan() & ~0U << (format::f32.fractionBits - format.fractionBits);
    }
    const bool isSpecial = std::isinf(plainSum) || std::ranges::count(values, 0) == cornerCount;
    const double sum = isSpecial ? plainSum : weightedSum(format, footprint.weights, values);
    return std::bit_cast<std::uint32_t>(flushed(static_cast<float>(sum)));
}

/// A NaN keeps its bits.
std::uint32_t widenHalf(std::uint32_t bits)
{
    const double value = format::f16.decode(bits);
    return std::isnan(value) ? (bits & 0x8000) << 16 | 0x7f800000 | (bits & 0x3ff) << 13
                             : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

} // namespace

TexelFootprint footprintAt(const TextureView &texture, Sampling sampling, std::span<const float> coordinates,
                           std::optional<std::uint32_t> layer)
{
    const TextureLayout &layout = texture.layout;
    std::array<AxisSample, 3> axes;
    for (unsigned axis = 0; axis < coordinates.size(); ++axis) {
        axes[axis] = sampleAxis(texture, sampling, axis, coordinates[axis]);
    }
    if (layer) {
        axes[2].texels.fill(std::min(*layer, layout.slices() - 1));
    } else if (coordinates.size() == 1) {
        axes[1] = sampleAxis(texture, sampling, 1, 0); // It is a plane of one row, whose border shows.
    }

    const auto &[x, y, z] = axes;
    TexelFootprint footprint{.weights = weightsOf(x.fraction, y.fraction, z.fraction)};
    const unsigned axesBetween =
        sampling == Sampling::Gathered
            ? 3
            : (x.fraction != 0 ? 1 : 0) | (y.fraction != 0 ? 2 : 0) | (z.fraction != 0 ? 4 : 0);
    for (unsigned corner = 0; corner < cornerCount; ++corner) {
        const std::array place{x.texels[corner & 1], y.texels[corner >> 1 & 1], z.texels[corner >> 2]};
        footprint.corners |= (corner & ~axesBetween) == 0 ? 1 << corner : 0;
        if (place[0] && place[1] && place[2]) {
            const std::uint64_t row = std::uint64_t{*place[2]} * layout.rows() + *place[1];
            footprint.offsets[corner] = row * layout.pitch + std::uint64_t{*place[0]} * layout.format.bytes();
        }
    }
    return footprint;
}

std::uint32_t borderBitsOf(const TextureView &texture, unsigned channel)
{
    const ScalarKind kind = texture.layout.format.channel;
    const float colour = texture.modes.border[channel];
    if (kind == ScalarKind::Half) {
        return format::f16.encode(colour, Rounding::TowardZero);
    }
    if (!texture.modes.readsNormalized) {
        return std::bit_cast<std::uint32_t>(colour);
    }
    // It is first cut to four bits more than the channel has.
    const auto largest = static_cast<double>(largestOf(kind));
    const double parts = (largest + 1) * 16;
    const double clamped =
        std::isnan(colour) ? 0 : std::clamp(colour, isSignedChannel(kind) ? -1.0F : 0.0F, 1.0F);
    return static_cast<std::uint32_t>(std::lround(std::trunc(clamped * parts) / parts * largest));
}

std::uint32_t resultOf(const TextureView &texture, Sampling sampling, const TexelFootprint &footprint,
                       const Corners &bits)
{
    const ScalarKind channel = texture.layout.format.channel;
    if (isFloating(channel)) {
        if (sampling != Sampling::Nearest) {
            return filterFloats(channel, footprint, bits);
        }
        return channel == ScalarKind::Half ? widenHalf(bits[0]) : bits[0];
    }
    if (!texture.modes.readsNormalized) {
        return integerOf(channel, bits[0]);
    }
    return sampling != Sampling::Nearest ? filterIntegers(channel, footprint, bits)
                                         : normalized(integerOf(channel, bits[0]), largestOf(channel));
}

} // namespace warpglass::sim
