#pragma once

#include "core/model/Texture.h"

#include <optional>
#include <span>

/// What a texture unit of compute capability 9.0 computes, to the bit. It was worked out from a GPU's
/// results.
namespace warpglass::sim {

constexpr unsigned cornerCount = 8;

enum class Sampling : std::uint8_t { Nearest, Filtered, Gathered };

/// The texels around a place. Bit 0 of a corner's number is set for the right one, bit 1 for the lower and
/// bit 2 for the farther.
struct TexelFootprint
{
    /// In bytes from the first texel. Nothing stands for the border.
    std::array<std::optional<std::uint64_t>, cornerCount> offsets;
    std::array<std::uint32_t, cornerCount> weights{}; ///< In 256ths.
    std::uint8_t corners = 1; ///< One bit for each that takes part, which one may do with a weight of 0.
};

/// There are one to three coordinates, x first.
TexelFootprint footprintAt(const TextureView &texture, Sampling sampling, std::span<const float> coordinates,
                           std::optional<std::uint32_t> layer);

/// A channel of the border's colour, in the bits of the texture's format.
std::uint32_t borderBitsOf(const TextureView &texture, unsigned channel);

/// What a kernel gets for one channel, from each corner's bits of it.
std::uint32_t resultOf(const TextureView &texture, Sampling sampling, const TexelFootprint &footprint,
                       const std::array<std::uint32_t, cornerCount> &bits);

} // namespace warpglass::sim
