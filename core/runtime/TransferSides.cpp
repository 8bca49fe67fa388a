// Where the sides of a copy are that no plain pointer names.

#include "core/base/Wording.h"
#include "core/runtime/Transfers.h"

#include <fmt/format.h>

namespace warpglass::runtime {

ApiResult<TransferSide> sideInArray(Runtime &runtime, cudaArray_const_t array, cudaPos at, cudaExtent extent)
{
    const auto found = runtime.textures.arrays.find(array);
    WARPGLASS_TRY(found);
    const TextureLayout &layout = (*found)->layout;
    const auto fits = [](std::size_t start, std::size_t count, std::size_t size) {
        return start <= size && count <= size - start;
    };
    if (!fits(at.x, extent.width, layout.pitch) || !fits(at.y, extent.height, layout.rows())
        || !fits(at.z, extent.depth, layout.slices())) {
        return fail(
            cudaErrorInvalidValue,
            fmt::format(
                "It needs {} bytes × {} × {} from ({}, {}, {}) on, but the array has {} bytes × {} × {}.",
                extent.width, extent.height, extent.depth, at.x, at.y, at.z, layout.pitch, layout.rows(),
                layout.slices()),
            "A copy of two dimensions counts its width in bytes, and one of three in texels.");
    }
    const std::size_t slicePitch = layout.pitch * layout.rows();
    const std::uint64_t address = (*found)->address + at.x + at.y * layout.pitch + at.z * slicePitch;
    return TransferSide{std::bit_cast<const void *>(address), {}, layout.pitch, slicePitch};
}

ApiResult<CopyRequest> copyOf(Runtime &runtime, const cudaMemcpy3DParms *parameters)
{
    WARPGLASS_TRY(checkGiven(parameters, "The description of the copy"));
    std::size_t texelBytes = 1;
    bool hasRowsAsLayers = false;
    for (const cudaArray_t array : {parameters->srcArray, parameters->dstArray}) {
        if (array != nullptr && !runtime.textures.arrays.find(array)) {
            return fail(cudaErrorInvalidValue, "The parameters name an array that is not allocated.",
                        "Set them all to zero first.");
        }
        if (array != nullptr) {
            const TextureLayout &layout = (*runtime.textures.arrays.find(array))->layout;
            texelBytes = layout.format.bytes();
            hasRowsAsLayers = layout.memory == TextureMemory::LayeredArray && layout.height == 0;
        }
    }
    const cudaExtent extent{parameters->extent.width * texelBytes, parameters->extent.height,
                            parameters->extent.depth};
    const auto sideOf = [&](cudaArray_t array, const cudaPitchedPtr &memory,
                            const cudaPos &at) -> ApiResult<TransferSide> {
        if (array != nullptr) {
            return sideInArray(runtime, array, {at.x * texelBytes, at.y, at.z}, extent);
        }
        // The layers of a 1D array are copied as rows, whatever height the other side claims.
        const std::size_t slicePitch = memory.pitch * (hasRowsAsLayers ? 1 : memory.ysize);
        return TransferSide{static_cast<std::byte *>(memory.ptr)
                                + (at.x + at.y * memory.pitch + at.z * slicePitch),
                            {},
                            memory.pitch,
                            slicePitch};
    };
    const auto target = sideOf(parameters->dstArray, parameters->dstPtr, parameters->dstPos);
    WARPGLASS_TRY(target);
    const auto source = sideOf(parameters->srcArray, parameters->srcPtr, parameters->srcPos);
    WARPGLASS_TRY(source);
    return CopyRequest{*target, *source, extent, parameters->kind};
}

ApiResult<TransferSide> sideInVariable(Runtime &runtime, const void *symbol, std::size_t offset,
                                       std::size_t bytes)
{
    const TrackedMemory *variable = runtime.require(runtime.modules.variable(symbol, runtime.device()));
    if (variable == nullptr) {
        return fail(cudaErrorInvalidSymbol, "The symbol is no `__device__` or `__constant__` variable.",
                    "Pass the variable itself, with no `&` and no quotes.");
    }
    if (!variable->holds(offset, bytes)) {
        return fail(variable->failure(cudaErrorInvalidValue, fmt::format("It needs {} from byte {} on.",
                                                                         countText(bytes, "byte"), offset)));
    }
    return TransferSide{std::bit_cast<const void *>(variable->address + offset)};
}

} // namespace warpglass::runtime
