// Texture and surface objects.

#include "core/runtime/Entry.h"
#include "core/sim/memory/Descriptors.h"

#include <fmt/format.h>

namespace warpglass::runtime {
namespace {

/// Where a resource's texels are.
struct TexelSource
{
    TextureLayout layout;
    std::uint64_t address = 0;
};

ApiResult<TexelSource> sourceInMemory(Runtime &runtime, const void *pointer, const TextureLayout &layout)
{
    const auto [memory, offset] = runtime.memory.find(pointer);
    if (memory == nullptr || memory->isFreed()) {
        return fail(cudaErrorInvalidValue, "The texture's memory is not the device's.",
                    "Allocate it with `cudaMalloc` or `cudaMallocPitch`.");
    }
    if (offset % pitchAlignment != 0 || layout.pitch % texturePitchAlignment != 0) {
        return fail(cudaErrorInvalidValue,
                    fmt::format("A texture begins at a multiple of {} bytes, and its pitch is one of {}.",
                                pitchAlignment, texturePitchAlignment),
                    "`cudaMallocPitch` gives such memory.");
    }
    WARPGLASS_TRY(withCode(cudaErrorInvalidValue, checkExtents(layout)));
    return TexelSource{layout, memory->address + offset};
}

ApiResult<TexelSource> texelSourceOf(Runtime &runtime, const cudaResourceDesc &resource)
{
    const auto &linear = resource.res.linear;
    const auto &pitched = resource.res.pitch2D;
    switch (resource.resType) {
    case cudaResourceTypeArray:
        return runtime.textures.arrays.find(resource.res.array.array).map([](const CudaArray *array) {
            return TexelSource{array->layout, array->address};
        });
    case cudaResourceTypeLinear:
        return texelFormatOf(linear.desc).and_then([&](TexelFormat format) {
            return sourceInMemory(
                runtime, linear.devPtr,
                {format, TextureMemory::Linear, textureExtentOf(linear.sizeInBytes / format.bytes())});
        });
    case cudaResourceTypePitch2D:
        return texelFormatOf(pitched.desc).and_then([&](TexelFormat format) {
            return sourceInMemory(runtime, pitched.devPtr,
                                  {format, TextureMemory::Pitched, textureExtentOf(pitched.width),
                                   textureExtentOf(pitched.height), 0, pitched.pitchInBytes});
        });
    default:
        return fail(cudaErrorInvalidValue, "The resource is no array, and neither linear nor pitched memory.",
                    "Set its struct to zero first.");
    }
}

ApiResult<TextureModes> textureModesOf(const cudaTextureDesc &given)
{
    TextureModes modes{.isFiltered = given.filterMode == cudaFilterModeLinear,
                       .hasNormalizedCoordinates = given.normalizedCoords != 0,
                       .readsNormalized = given.readMode == cudaReadModeNormalizedFloat,
                       .border = std::to_array(given.borderColor)};
    for (std::size_t axis = 0; axis < modes.address.size(); ++axis) {
        const auto mode = std::bit_cast<std::array<unsigned, 3>>(given.addressMode)[axis];
        if (mode > cudaAddressModeBorder) {
            return fail(cudaErrorInvalidValue, "An address mode is none of `cudaTextureAddressMode`.",
                        "Set the struct to zero first.");
        }
        modes.address[axis] = static_cast<TextureAddressMode>(mode);
    }
    return modes;
}

/// `modes` is null for a surface.
ApiResult<> createObject(Runtime &runtime, unsigned long long *handle, const cudaResourceDesc &resource,
                         const cudaTextureDesc *modes)
{
    WARPGLASS_TRY(give(handle, 0));
    const auto source = texelSourceOf(runtime, resource);
    WARPGLASS_TRY(source);
    const auto sampling = modes != nullptr ? textureModesOf(*modes) : TextureModes();
    WARPGLASS_TRY(sampling);
    const TextureView view{source->layout, *sampling, modes == nullptr};
    WARPGLASS_TRY(withCode(cudaErrorInvalidFilterSetting, checkFilterMode(view)));
    WARPGLASS_TRY(withCode(cudaErrorInvalidNormSetting, checkReadMode(view)));
    auto descriptor =
        runtime.require(sim::createTexture(runtime.memory.simulated(), view, DeviceAddress{source->address}));
    *handle = static_cast<std::uint64_t>(descriptor->address());
    runtime.textures.objects[*handle] = {std::move(descriptor), resource,
                                         modes != nullptr ? *modes : cudaTextureDesc()};
    return {};
}

ApiResult<const TextureObject *> findObject(Runtime &runtime, unsigned long long handle)
{
    const auto found = runtime.textures.objects.find(handle);
    if (found == runtime.textures.objects.end()) {
        return fail(cudaErrorInvalidValue, "The object was never created, or has been destroyed.");
    }
    return &found->second;
}

cudaError_t destroyObject(const char *function, unsigned long long handle)
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        if (handle == 0) {
            return {};
        }
        return findObject(runtime, handle).map([&](const TextureObject *) {
            runtime.textures.objects.erase(handle);
        });
    });
}

template <class T>
cudaError_t describeObject(const char *function, T *result, T TextureObject::*member,
                           unsigned long long handle)
{
    return enter(function, [&](Runtime &runtime) {
        return findObject(runtime, handle).and_then([&](const TextureObject *object) {
            return give(result, object->*member);
        });
    });
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                                       const cudaResourceDesc *resource,
                                                       const cudaTextureDesc *modes,
                                                       const cudaResourceViewDesc *view)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(checkGiven(resource, "The description of the resource"));
        WARPGLASS_TRY(checkGiven(modes, "The description of the texture"));
        if (view != nullptr || modes->sRGB != 0) {
            runtime.refuseUse("makes a texture with a resource view or sRGB");
        }
        return createObject(runtime, texture, *resource, modes);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                                       const cudaResourceDesc *resource)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        if (resource == nullptr || resource->resType != cudaResourceTypeArray) {
            return fail(cudaErrorInvalidValue, "A surface needs an array.",
                        "Allocate it with `cudaMallocArray`.");
        }
        return createObject(runtime, surface, *resource, nullptr);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return destroyObject(__func__, texture);
}

WARPGLASS_EXPORTED cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return destroyObject(__func__, surface);
}

WARPGLASS_EXPORTED cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                                                cudaTextureObject_t texture)
{
    return describeObject(__func__, resource, &TextureObject::resource, texture);
}

WARPGLASS_EXPORTED cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                                                cudaSurfaceObject_t surface)
{
    return describeObject(__func__, resource, &TextureObject::resource, surface);
}

WARPGLASS_EXPORTED cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *modes,
                                                               cudaTextureObject_t texture)
{
    return describeObject(__func__, modes, &TextureObject::modes, texture);
}

} // namespace warpglass::runtime
