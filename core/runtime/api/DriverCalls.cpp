// The few calls of the driver's that a program needs for tensor maps, and the runtime's way to find them.
// They are declared without the driver's header, which would insist on its own names for them.

#include "core/runtime/Entry.h"
#include "core/sim/memory/Descriptors.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::runtime {
namespace {

/// A driver's call leaves the runtime's last error alone. The codes that these give are the same in both.
template <class Body>
cudaError_t enterDriver(const char *function, const Body &body)
{
    const ApiCall call(function);
    ApiResult<> result = body(call.runtime());
    if (!result) {
        // Its caller has the code, and a kernel that uses the map faults.
        result.error().blame = Blame::Circumstances;
        call.report(result.error(), "CUDA_ERROR_INVALID_VALUE");
    }
    return result ? cudaSuccess : cudaErrorInvalidValue;
}

ApiResult<> storeTensorMap(Runtime &runtime, void *target, const TensorMap &map, const void *tensor)
{
    const auto address = reinterpret_cast<std::uint64_t>(tensor);
    // Its alignment is not checked: GCC does not keep it for a map that a function returns.
    WARPGLASS_TRY(checkGiven(target, "The tensor map"));
    if (address % bulkChunkBytes != 0) {
        return fail(cudaErrorInvalidValue, "The tensor must begin at a multiple of 16 bytes.");
    }
    WARPGLASS_TRY(withCode(cudaErrorInvalidValue, map.check()));
    const auto [memory, offset] = runtime.memory.find(address);
    const auto bytes =
        sim::encodeTensorMap(map, DeviceAddress{memory != nullptr ? memory->address + offset : address});
    std::memcpy(target, bytes.data(), bytes.size());
    return {};
}

std::uint8_t narrowedToByte(unsigned number)
{
    return std::min(number, 255U);
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cuTensorMapEncodeTiled(void *target, unsigned type, unsigned rank,
                                                      const void *tensor, const std::uint64_t *sizes,
                                                      const std::uint64_t *strides, const std::uint32_t *box,
                                                      const std::uint32_t *steps, unsigned interleave,
                                                      unsigned swizzle, unsigned /*promotion*/, unsigned fill)
{
    return enterDriver(__func__, [&](Runtime &runtime) -> ApiResult<> {
        if (interleave != 0) {
            runtime.refuseUse("makes an interleaved tensor map");
        }
        if (sizes == nullptr || box == nullptr || steps == nullptr || (strides == nullptr && rank > 1)) {
            return fail(cudaErrorInvalidValue, "The sizes, the strides, the box or the steps are null.");
        }
        TensorMap map{.element = static_cast<TensorElement>(narrowedToByte(type)),
                      .rank = narrowedToByte(rank),
                      .swizzleBytes =
                          narrowedToByte(swizzle == 0 ? 0 : bulkChunkBytes << std::min(swizzle, 4U)),
                      .fillsWithNan = fill != 0};
        for (unsigned axis = 0; axis < std::min(rank, maxTensorRank); ++axis) {
            map.sizes[axis] = sizes[axis];
            map.box[axis] = box[axis];
            map.steps[axis] = narrowedToByte(steps[axis]);
            if (axis != 0) {
                map.strides[axis - 1] = strides[axis - 1];
            }
        }
        return storeTensorMap(runtime, target, map, tensor);
    });
}

WARPGLASS_EXPORTED cudaError_t cuTensorMapReplaceAddress(void *target, const void *tensor)
{
    return enterDriver(__func__, [&](Runtime &runtime) -> ApiResult<> {
        const auto *bytes = static_cast<const std::byte *>(target);
        const auto old =
            bytes != nullptr
                ? sim::decodeTensorMap(std::span<const std::byte, tensorMapBytes>(bytes, tensorMapBytes))
                : std::nullopt;
        return old ? storeTensorMap(runtime, target, old->view, tensor)
                   : fail(cudaErrorInvalidValue, "The tensor map was never encoded.");
    });
}

WARPGLASS_EXPORTED cudaError_t cuInit(unsigned /*flags*/)
{
    return cudaSuccess;
}

WARPGLASS_EXPORTED cudaError_t cuGetErrorName(cudaError_t code, const char **name)
{
    return enterDriver(__func__, [&](Runtime &) {
        return give(name, code == cudaSuccess ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE");
    });
}

WARPGLASS_EXPORTED cudaError_t cuGetErrorString(cudaError_t code, const char **text)
{
    return enterDriver(__func__, [&](Runtime &runtime) { return give(text, errorText(runtime, code)); });
}

WARPGLASS_EXPORTED cudaError_t cudaGetDriverEntryPoint(const char *name, void **function,
                                                       unsigned long long /*flags*/,
                                                       cudaDriverEntryPointQueryResult *status)
{
    static const std::map<std::string_view, void *> functions{
        {"cuTensorMapEncodeTiled", reinterpret_cast<void *>(cuTensorMapEncodeTiled)},
        {"cuTensorMapReplaceAddress", reinterpret_cast<void *>(cuTensorMapReplaceAddress)},
        {"cuInit", reinterpret_cast<void *>(cuInit)},
        {"cuGetErrorName", reinterpret_cast<void *>(cuGetErrorName)},
        {"cuGetErrorString", reinterpret_cast<void *>(cuGetErrorString)}};
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(checkGiven(name, "The name"));
        if (!functions.contains(name)) {
            runtime.refuseUse(fmt::format("asks for the driver's {}", name));
        }
        std::ignore = give(status, cudaDriverEntryPointSuccess); // It may be null.
        return give(function, functions.at(name));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                                                unsigned /*version*/,
                                                                unsigned long long flags,
                                                                cudaDriverEntryPointQueryResult *status)
{
    return cudaGetDriverEntryPoint(name, function, flags, status);
}

} // namespace warpglass::runtime
