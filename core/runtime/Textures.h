#pragma once

#include "core/model/Device.h"
#include "core/runtime/HandleTable.h"

#include <surface_types.h>
#include <texture_types.h>

namespace warpglass::runtime {

/// The texels of a `cudaArray_t` lie row after row, in device memory that the program has no pointer to.
struct CudaArray
{
    TextureLayout layout;
    cudaChannelFormatDesc format{};
    unsigned flags = 0;
    std::uint64_t address = 0;
};

struct TextureObject
{
    std::unique_ptr<Allocation> descriptor;
    cudaResourceDesc resource{};
    cudaTextureDesc modes{};
};

struct TextureState
{
    HandleTable<cudaArray_const_t, CudaArray> arrays{"array"};
    std::map<std::uint64_t, TextureObject> objects; ///< Textures and surfaces, by handle.
};

ApiResult<TexelFormat> texelFormatOf(const cudaChannelFormatDesc &format);

/// A size that does not fit stays too large for any texture.
inline std::uint32_t textureExtentOf(std::size_t size)
{
    return static_cast<std::uint32_t>(std::min<std::size_t>(size, UINT32_MAX));
}

} // namespace warpglass::runtime
