// CUDA arrays, and the copies to and from them that have one or two dimensions.

#include "core/runtime/Entry.h"
#include "core/runtime/Transfers.h"

namespace warpglass::runtime {
namespace {

ApiResult<> allocateArray(Runtime &runtime, cudaArray_t *array, const cudaChannelFormatDesc *format,
                          cudaExtent extent, unsigned flags)
{
    WARPGLASS_TRY(give(array, nullptr));
    WARPGLASS_TRY(checkGiven(format, "The format"));
    if ((flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather)) != 0
        || format->f > cudaChannelFormatKindNone) {
        runtime.refuseUse("asks for a cube map, a sparse array or a compressed one");
    }
    const auto texel = texelFormatOf(*format);
    WARPGLASS_TRY(texel);
    const TextureLayout layout{*texel,
                               (flags & cudaArrayLayered) != 0 ? TextureMemory::LayeredArray
                                                               : TextureMemory::Array,
                               textureExtentOf(extent.width),
                               textureExtentOf(extent.height),
                               textureExtentOf(extent.depth),
                               extent.width * texel->bytes()};
    WARPGLASS_TRY(withCode(cudaErrorInvalidValue, checkExtents(layout)));
    return runtime.allocate(MemoryKind::Device, layout.pitch * layout.rows() * layout.slices())
        .map([&](const TrackedMemory *memory) {
            *array = const_cast<cudaArray_t>(
                runtime.textures.arrays.add({layout, *format, flags, memory->address}));
        });
}

/// A side of a copy: an array from a byte of one of its rows on, or other memory.
struct CopyEnd
{
    std::optional<cudaArray_const_t> array;
    cudaPos at{};
    TransferSide memory;
};

CopyEnd inArray(cudaArray_const_t array, std::size_t byte, std::size_t row)
{
    return {array, {byte, row, 0}};
}

CopyEnd inMemory(const void *pointer, std::size_t argument, std::size_t pitch = 0)
{
    return {.memory = {pointer, argument, pitch}};
}

/// A copy without a height runs on from one row of an array into the next.
struct ArrayCopy
{
    CopyEnd target;
    CopyEnd source;
    std::size_t width = 0;
    std::optional<std::size_t> height;
    cudaMemcpyKind kind = cudaMemcpyDefault;
};

cudaError_t enterArrayCopy(const char *function, const ArrayCopy &request, AsyncStream stream = {})
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        const cudaExtent extent{request.width, request.height.value_or(1), 1};
        const auto sideOf = [&](const CopyEnd &end) {
            return end.array ? sideInArray(runtime, *end.array, end.at,
                                           request.height ? extent : cudaExtent{0, 1, 1})
                             : end.memory;
        };
        const auto target = sideOf(request.target);
        WARPGLASS_TRY(target);
        const auto source = sideOf(request.source);
        WARPGLASS_TRY(source);
        return copy(runtime, {*target, *source, extent, request.kind}, stream);
    });
}

} // namespace

WARPGLASS_EXPORTED cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                               cudaChannelFormatKind kind)
{
    return {x, y, z, w, kind};
}

WARPGLASS_EXPORTED cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                                               std::size_t width, std::size_t height, unsigned flags)
{
    return enter(__func__, [&](Runtime &runtime) {
        return allocateArray(runtime, array, format, {width, height, 0}, flags);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                                                 cudaExtent extent, unsigned flags)
{
    return enter(__func__,
                 [&](Runtime &runtime) { return allocateArray(runtime, array, format, extent, flags); });
}

WARPGLASS_EXPORTED cudaError_t cudaFreeArray(cudaArray_t array)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        if (array == nullptr) {
            return {};
        }
        const auto found = runtime.textures.arrays.find(array);
        WARPGLASS_TRY(found);
        WARPGLASS_TRY(runtime.waitForDevice());
        if (TrackedMemory *memory = runtime.memory.atDeviceAddress((*found)->address); !memory->isFreed()) {
            runtime.release(*memory);
        }
        return runtime.textures.arrays.remove(array);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent,
                                                unsigned *flags, cudaArray_t array)
{
    return enter(__func__, [&](Runtime &runtime) {
        return runtime.textures.arrays.find(array).map([&](const CudaArray *found) {
            std::ignore = give(format, found->format); // Each may be null.
            std::ignore =
                give(extent, cudaExtent{found->layout.width, found->layout.height, found->layout.depth});
            std::ignore = give(flags, found->flags);
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    return cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(array));
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2DToArray(cudaArray_t target, std::size_t x, std::size_t y,
                                                   const void *source, std::size_t pitch, std::size_t width,
                                                   std::size_t height, cudaMemcpyKind kind)
{
    return enterArrayCopy(__func__, {inArray(target, x, y), inMemory(source, 3, pitch), width, height, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t target, std::size_t x, std::size_t y,
                                                        const void *source, std::size_t pitch,
                                                        std::size_t width, std::size_t height,
                                                        cudaMemcpyKind kind, cudaStream_t stream)
{
    return enterArrayCopy(__func__, {inArray(target, x, y), inMemory(source, 3, pitch), width, height, kind},
                          stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2DFromArray(void *target, std::size_t pitch,
                                                     cudaArray_const_t source, std::size_t x, std::size_t y,
                                                     std::size_t width, std::size_t height,
                                                     cudaMemcpyKind kind)
{
    return enterArrayCopy(__func__, {inMemory(target, 0, pitch), inArray(source, x, y), width, height, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2DFromArrayAsync(void *target, std::size_t pitch,
                                                          cudaArray_const_t source, std::size_t x,
                                                          std::size_t y, std::size_t width,
                                                          std::size_t height, cudaMemcpyKind kind,
                                                          cudaStream_t stream)
{
    return enterArrayCopy(__func__, {inMemory(target, 0, pitch), inArray(source, x, y), width, height, kind},
                          stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t target, std::size_t targetX,
                                                        std::size_t targetY, cudaArray_const_t source,
                                                        std::size_t sourceX, std::size_t sourceY,
                                                        std::size_t width, std::size_t height,
                                                        cudaMemcpyKind kind)
{
    return enterArrayCopy(__func__, {inArray(target, targetX, targetY), inArray(source, sourceX, sourceY),
                                     width, height, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyToArray(cudaArray_t target, std::size_t x, std::size_t y,
                                                 const void *source, std::size_t bytes, cudaMemcpyKind kind)
{
    return enterArrayCopy(__func__, {inArray(target, x, y), inMemory(source, 3), bytes, {}, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyToArrayAsync(cudaArray_t target, std::size_t x, std::size_t y,
                                                      const void *source, std::size_t bytes,
                                                      cudaMemcpyKind kind, cudaStream_t stream)
{
    return enterArrayCopy(__func__, {inArray(target, x, y), inMemory(source, 3), bytes, {}, kind}, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyFromArray(void *target, cudaArray_const_t source, std::size_t x,
                                                   std::size_t y, std::size_t bytes, cudaMemcpyKind kind)
{
    return enterArrayCopy(__func__, {inMemory(target, 0), inArray(source, x, y), bytes, {}, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyFromArrayAsync(void *target, cudaArray_const_t source, std::size_t x,
                                                        std::size_t y, std::size_t bytes, cudaMemcpyKind kind,
                                                        cudaStream_t stream)
{
    return enterArrayCopy(__func__, {inMemory(target, 0), inArray(source, x, y), bytes, {}, kind}, stream);
}

} // namespace warpglass::runtime
