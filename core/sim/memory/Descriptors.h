#pragma once

#include "core/sim/memory/Memory.h"

/// What stands behind a texture object and in a `CUtensorMap` on the simulator. Both are opaque to a kernel.
namespace warpglass::sim {

template <class View>
struct ViewDescriptor
{
    std::uint64_t address = 0; ///< Of the first texel or element.
    std::uint64_t mark = 0;    ///< Tells it from other bytes.
    View view;
};

using TextureDescriptor = ViewDescriptor<TextureView>;
using TensorDescriptor = ViewDescriptor<TensorMap>;

/// The handle of a texture or a surface is the address of its descriptor.
Result<std::unique_ptr<Allocation>> createTexture(Memory &memory, const TextureView &view,
                                                  DeviceAddress texels);

/// Null unless the handle is that of a live object.
const TextureDescriptor *findTexture(const Context &context, std::uint64_t handle);

std::array<std::byte, tensorMapBytes> encodeTensorMap(const TensorMap &map, DeviceAddress tensor);

/// Nothing unless encodeTensorMap() made the bytes.
std::optional<TensorDescriptor> decodeTensorMap(std::span<const std::byte, tensorMapBytes> bytes);

} // namespace warpglass::sim
