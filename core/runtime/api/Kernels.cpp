// Launches, and what a program may ask and set about a kernel.

#include "core/hardware/LaunchCheck.h"
#include "core/hardware/Occupancy.h"
#include "core/runtime/Entry.h"

#include <cstring>

namespace warpglass::runtime {
namespace {

cudaError_t enterLaunch(const char *function, const ApiResult<LaunchRequest> &request, cudaStream_t stream)
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(request);
        return runtime.launcher.prepare(*request).and_then(
            [&](StreamOperation operation) { return runtime.submit(stream, std::move(operation)); });
    });
}

/// Attributes that only tune a launch change nothing here.
void applyLaunchAttribute(const cudaLaunchAttribute &attribute, LaunchRequest &request)
{
    if (attribute.id == cudaLaunchAttributeClusterDimension) {
        const auto &[x, y, z] = attribute.val.clusterDim;
        request.cluster = Dim3{x, y, z};
    }
    if (attribute.id == cudaLaunchAttributeCooperative) {
        request.isCooperative = attribute.val.cooperative != 0;
    }
}

ApiResult<LaunchRequest> requestOf(const cudaLaunchConfig_t &configuration, const void *function,
                                   void **arguments)
{
    if (configuration.numAttrs != 0) {
        WARPGLASS_TRY(checkGiven(configuration.attrs, "The list of attributes"));
    }
    LaunchRequest request{function, extentOf(configuration.gridDim), extentOf(configuration.blockDim),
                          configuration.dynamicSmemBytes, arguments};
    for (const cudaLaunchAttribute &attribute : std::span(configuration.attrs, configuration.numAttrs)) {
        applyLaunchAttribute(attribute, request);
    }
    return request;
}

int largestBlock(const KernelInfo &kernel, const DeviceInfo &device)
{
    std::uint32_t threads = std::min(device.limits.threadsPerBlock,
                                     kernel.maxThreadsPerBlock.value_or(device.limits.threadsPerBlock));
    while (threads > device.warpSize && !checkLaunch({.block = {threads}}, kernel, device)) {
        threads -= device.warpSize;
    }
    return static_cast<int>(threads);
}

ApiResult<> setKernelAttribute(Runtime &runtime, RegisteredKernel &kernel, cudaFuncAttribute attribute,
                               int value)
{
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
        kernel.allowsLargeClusters = value != 0;
    }
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) {
        return {};
    }
    const std::uint32_t most = runtime.deviceInfo.limits.sharedBytesPerBlockOptIn - kernel.info.sharedBytes;
    if (static_cast<std::uint32_t>(value) > most) {
        return fail(
            cudaErrorInvalidValue,
            fmt::format("{} can have at most {} bytes of dynamic shared memory.", kernel.info.name, most));
    }
    kernel.dynamicSharedLimit = value;
    return {};
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                                std::size_t sharedBytes, cudaStream_t stream)
{
    return enterLaunch(
        __func__, LaunchRequest{function, extentOf(grid), extentOf(block), sharedBytes, arguments}, stream);
}

WARPGLASS_EXPORTED cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                                                  std::size_t sharedBytes, cudaStream_t stream)
{
    return cudaLaunchKernel(handle, grid, block, arguments, sharedBytes, stream);
}

WARPGLASS_EXPORTED cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                                           void **arguments, std::size_t sharedBytes,
                                                           cudaStream_t stream)
{
    return enterLaunch(__func__,
                       LaunchRequest{function, extentOf(grid), extentOf(block), sharedBytes, arguments, true},
                       stream);
}

WARPGLASS_EXPORTED cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration,
                                                   const void *function, void **arguments)
{
    return enterLaunch(__func__, requestOf(*configuration, function, arguments), configuration->stream);
}

/// It sets only the members that every version of the struct has.
WARPGLASS_EXPORTED cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *function)
{
    return enter(__func__, function, [&](Runtime &runtime, const RegisteredKernel &kernel) -> ApiResult<> {
        WARPGLASS_TRY(checkTarget(attributes));
        const Version capability = runtime.deviceInfo.computeCapability;
        std::memset(attributes, 0, offsetof(cudaFuncAttributes, nonPortableClusterSizeAllowed) + sizeof(int));
        attributes->sharedSizeBytes = kernel.info.sharedBytes;
        attributes->localSizeBytes = kernel.info.localBytes;
        attributes->maxThreadsPerBlock = largestBlock(kernel.info, runtime.deviceInfo);
        attributes->numRegs = static_cast<int>(kernel.info.registers);
        attributes->ptxVersion = capability.major * 10 + capability.minor;
        attributes->binaryVersion = attributes->ptxVersion;
        attributes->maxDynamicSharedSizeBytes = static_cast<int>(runtime.dynamicSharedLimit(kernel));
        attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
        return {};
    });
}

WARPGLASS_EXPORTED cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute,
                                                    int value)
{
    return enter(__func__, function, [&](Runtime &runtime, RegisteredKernel &kernel) {
        return setKernelAttribute(runtime, kernel, attribute, value);
    });
}

/// This and the next are hints, which change no result.
WARPGLASS_EXPORTED cudaError_t cudaFuncSetCacheConfig(const void *function, int /*preference*/)
{
    return enter(__func__, function, [](Runtime &, RegisteredKernel &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaFuncSetSharedMemConfig(const void *function, int /*bankSize*/)
{
    return enter(__func__, function, [](Runtime &, RegisteredKernel &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                                             const void *function,
                                                                             int threads,
                                                                             std::size_t sharedBytes)
{
    return enter(__func__, function, [&](Runtime &runtime, const RegisteredKernel &kernel) {
        const LaunchShape shape{
            {}, {static_cast<std::uint32_t>(threads)}, static_cast<std::uint32_t>(sharedBytes)};
        const bool fits = sharedBytes <= runtime.dynamicSharedLimit(kernel)
                          && checkLaunch(shape, kernel.info, runtime.deviceInfo);
        return give(blocks, fits ? residentBlocksOf(kernel.info, shape, runtime.deviceInfo) : 0);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *function, int threads, std::size_t sharedBytes, unsigned /*flags*/)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, sharedBytes);
}

WARPGLASS_EXPORTED cudaError_t cudaOccupancyMaxPotentialClusterSize(
    int *blocks, const void *function, const cudaLaunchConfig_t * /*configuration*/)
{
    return enter(__func__, function, [&](Runtime &, const RegisteredKernel &kernel) {
        return give(blocks, kernel.allowsLargeClusters ? sim::limits::clusterBlocks
                                                       : sim::limits::portableClusterBlocks);
    });
}

/// A real GPU's multiprocessors come in groups, which clusters cannot span, so it holds a few less.
WARPGLASS_EXPORTED cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *function,
                                                              const cudaLaunchConfig_t *configuration)
{
    return enter(__func__, function, [&](Runtime &runtime, const RegisteredKernel &kernel) -> ApiResult<> {
        const auto request = requestOf(*configuration, function, nullptr);
        WARPGLASS_TRY(request);
        const LaunchShape shape{{}, request->block, static_cast<std::uint32_t>(request->sharedBytes)};
        const std::uint64_t blocks =
            residentBlocksOf(kernel.info, shape, runtime.deviceInfo) * runtime.deviceInfo.multiprocessors;
        const Dim3 cluster = request->cluster.value_or(kernel.requiredCluster.value_or(Dim3()));
        return give(clusters, blocks / std::max<std::uint64_t>(cluster.volume(), 1));
    });
}

} // namespace warpglass::runtime
