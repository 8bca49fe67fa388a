// cudaMemcpy() and cudaMemset() in all their forms.

#include "core/runtime/Entry.h"
#include "core/runtime/Transfers.h"

namespace warpglass::runtime {
namespace {

cudaError_t enterCopy(const char *function, const CopyRequest &request, AsyncStream stream = {})
{
    return enter(function, [&](Runtime &runtime) { return copy(runtime, request, stream); });
}

cudaError_t enterFill(const char *function, const TransferSide &target, int value, cudaExtent extent,
                      AsyncStream stream = {})
{
    return enter(function, [&](Runtime &runtime) {
        return fill(runtime, {target, extent, static_cast<std::uint32_t>(value)}, stream);
    });
}

cudaError_t enterCopy3D(const char *function, const cudaMemcpy3DParms *parameters, AsyncStream stream = {})
{
    return enter(function, [&](Runtime &runtime) {
        return copyOf(runtime, parameters).and_then([&](const CopyRequest &request) {
            return copy(runtime, request, stream);
        });
    });
}

/// A copy between a variable and other memory.
struct SymbolCopy
{
    const void *symbol = nullptr;
    TransferSide other;
    std::size_t bytes = 0;
    std::size_t offset = 0;
    cudaMemcpyKind kind = cudaMemcpyDefault;
    bool goesToSymbol = false;
};

cudaError_t enterSymbolCopy(const char *function, const SymbolCopy &request, AsyncStream stream = {})
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        const auto variable = sideInVariable(runtime, request.symbol, request.offset, request.bytes);
        WARPGLASS_TRY(variable);
        if (request.kind == cudaMemcpyHostToHost
            || request.kind == (request.goesToSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
            return fail(cudaErrorInvalidMemcpyDirection, "The direction takes the variable for the host's.",
                        "Leave it out.");
        }
        const TransferSide &target = request.goesToSymbol ? *variable : request.other;
        return copy(
            runtime,
            {target, request.goesToSymbol ? request.other : *variable, {request.bytes, 1, 1}, request.kind},
            stream);
    });
}

TransferSide sideOf(const cudaPitchedPtr &memory)
{
    return {memory.ptr, 0, memory.pitch, memory.pitch * memory.ysize};
}

cudaError_t enterPeerCopy(const char *function, const CopyRequest &request, std::array<int, 2> devices,
                          AsyncStream stream = {})
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        for (const int device : devices) {
            WARPGLASS_TRY(runtime.checkDevice(device));
        }
        if (stream) {
            return copy(runtime, request, stream);
        }
        // It takes its turn with all work of the devices, past and to come.
        CudaStream &own = **runtime.find(cudaStream_t{});
        for (const int device : {devices[0], devices[1], runtime.device()}) {
            own.clock.join(runtime.streams.clockOfDevice(device));
        }
        WARPGLASS_TRY(copy(runtime, request));
        for (const int device : {devices[0], devices[1], runtime.device()}) {
            runtime.streams.orderDeviceAfter(device, own.observe());
        }
        return {};
    });
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaMemcpy(void *target, const void *source, std::size_t bytes,
                                          cudaMemcpyKind kind)
{
    return enterCopy(__func__, linearCopy(target, source, bytes, kind));
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyAsync(void *target, const void *source, std::size_t bytes,
                                               cudaMemcpyKind kind, cudaStream_t stream)
{
    return enterCopy(__func__, linearCopy(target, source, bytes, kind), stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2D(void *target, std::size_t targetPitch, const void *source,
                                            std::size_t sourcePitch, std::size_t width, std::size_t height,
                                            cudaMemcpyKind kind)
{
    return enterCopy(__func__,
                     {{target, 0, targetPitch}, {source, 2, sourcePitch}, {width, height, 1}, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy2DAsync(void *target, std::size_t targetPitch, const void *source,
                                                 std::size_t sourcePitch, std::size_t width,
                                                 std::size_t height, cudaMemcpyKind kind, cudaStream_t stream)
{
    return enterCopy(__func__, {{target, 0, targetPitch}, {source, 2, sourcePitch}, {width, height, 1}, kind},
                     stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *parameters)
{
    return enterCopy3D(__func__, parameters);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *parameters, cudaStream_t stream)
{
    return enterCopy3D(__func__, parameters, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyPeer(void *target, int targetDevice, const void *source,
                                              int sourceDevice, std::size_t bytes)
{
    return enterPeerCopy(__func__, {{target, 0}, {source, 2}, {bytes, 1, 1}, cudaMemcpyDeviceToDevice},
                         {targetDevice, sourceDevice});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyPeerAsync(void *target, int targetDevice, const void *source,
                                                   int sourceDevice, std::size_t bytes, cudaStream_t stream)
{
    return enterPeerCopy(__func__, {{target, 0}, {source, 2}, {bytes, 1, 1}, cudaMemcpyDeviceToDevice},
                         {targetDevice, sourceDevice}, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *source, std::size_t bytes,
                                                  std::size_t offset, cudaMemcpyKind kind)
{
    return enterSymbolCopy(__func__, {symbol, {source, 1}, bytes, offset, kind, true});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *source,
                                                       std::size_t bytes, std::size_t offset,
                                                       cudaMemcpyKind kind, cudaStream_t stream)
{
    return enterSymbolCopy(__func__, {symbol, {source, 1}, bytes, offset, kind, true}, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyFromSymbol(void *target, const void *symbol, std::size_t bytes,
                                                    std::size_t offset, cudaMemcpyKind kind)
{
    return enterSymbolCopy(__func__, {symbol, {target, 0}, bytes, offset, kind});
}

WARPGLASS_EXPORTED cudaError_t cudaMemcpyFromSymbolAsync(void *target, const void *symbol, std::size_t bytes,
                                                         std::size_t offset, cudaMemcpyKind kind,
                                                         cudaStream_t stream)
{
    return enterSymbolCopy(__func__, {symbol, {target, 0}, bytes, offset, kind}, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemset(void *target, int value, std::size_t bytes)
{
    return enterFill(__func__, {target, 0}, value, {bytes, 1, 1});
}

WARPGLASS_EXPORTED cudaError_t cudaMemsetAsync(void *target, int value, std::size_t bytes,
                                               cudaStream_t stream)
{
    return enterFill(__func__, {target, 0}, value, {bytes, 1, 1}, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemset2D(void *target, std::size_t pitch, int value, std::size_t width,
                                            std::size_t height)
{
    return enterFill(__func__, {target, 0, pitch}, value, {width, height, 1});
}

WARPGLASS_EXPORTED cudaError_t cudaMemset2DAsync(void *target, std::size_t pitch, int value,
                                                 std::size_t width, std::size_t height, cudaStream_t stream)
{
    return enterFill(__func__, {target, 0, pitch}, value, {width, height, 1}, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaMemset3D(cudaPitchedPtr target, int value, cudaExtent extent)
{
    return enterFill(__func__, sideOf(target), value, extent);
}

WARPGLASS_EXPORTED cudaError_t cudaMemset3DAsync(cudaPitchedPtr target, int value, cudaExtent extent,
                                                 cudaStream_t stream)
{
    return enterFill(__func__, sideOf(target), value, extent, stream);
}

} // namespace warpglass::runtime
