#pragma once

#include "core/model/Scalar.h"

#include <algorithm>
#include <array>

namespace warpglass {

/// In the order of `cudaTextureAddressMode`.
enum class TextureAddressMode : std::uint8_t { Wrap, Clamp, Mirror, Border };

/// How a texture is sampled: what a `cudaTextureDesc` says.
struct TextureModes
{
    /// Without normalized coordinates, Wrap and Mirror act as Clamp.
    std::array<TextureAddressMode, 3> address{TextureAddressMode::Clamp, TextureAddressMode::Clamp,
                                              TextureAddressMode::Clamp};
    bool isFiltered = false;
    bool hasNormalizedCoordinates = false;
    bool readsNormalized = false; ///< Integers are read as floats, up to 1.
    std::array<float, 4> border{};
};

struct TexelFormat
{
    ScalarKind channel = ScalarKind::Float; ///< A half, a float, or an integer of up to 32 bits.
    std::uint32_t channels = 1;             ///< 1, 2 or 4.

    std::uint32_t bytes() const { return static_cast<std::uint32_t>(sizeOf(channel)) * channels; }
};

enum class TextureMemory : std::uint8_t { Linear, Pitched, Array, LayeredArray };

/// Where the texels are. As in a `cudaExtent`, a dimension that is not there is 0.
struct TextureLayout
{
    TexelFormat format;
    TextureMemory memory = TextureMemory::Array;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 0; ///< Or the number of layers.
    std::uint64_t pitch = 0; ///< Bytes from one row to the next.

    std::uint32_t rows() const { return std::max(height, 1U); }
    std::uint32_t slices() const { return std::max(depth, 1U); }
};

/// A texture object or a surface object, apart from its memory's address.
struct TextureView
{
    TextureLayout layout;
    TextureModes modes;
    bool isSurface = false;
};

/// These fail for what a GPU of compute capability 9.0 refuses.
Result<> checkExtents(const TextureLayout &layout);
Result<> checkFilterMode(const TextureView &texture);
Result<> checkReadMode(const TextureView &texture);

} // namespace warpglass
