// Devices, their attributes and limits, and errors.

#include "core/base/Bytes.h"
#include "core/hardware/GpuProfiles.h"
#include "core/runtime/Entry.h"
#include "core/sim/Limits.h"

namespace warpglass::runtime {
namespace {

std::int64_t kilohertz(std::optional<std::uint64_t> hertz)
{
    return static_cast<std::int64_t>(hertz.value_or(0) / 1000);
}

/// Those of the GPU that the simulator stands for, as far as it has the feature. All others are 0.
std::map<cudaDeviceAttr, std::int64_t> attributesOf(const DeviceInfo &gpu, int ordinal)
{
    const DeviceLimits &limits = gpu.limits;
    std::map<cudaDeviceAttr, std::int64_t> attributes{
        {cudaDevAttrMaxThreadsPerBlock, limits.threadsPerBlock},
        {cudaDevAttrMaxBlockDimX, limits.block.x},
        {cudaDevAttrMaxBlockDimY, limits.block.y},
        {cudaDevAttrMaxBlockDimZ, limits.block.z},
        {cudaDevAttrMaxGridDimX, limits.grid.x},
        {cudaDevAttrMaxGridDimY, limits.grid.y},
        {cudaDevAttrMaxGridDimZ, limits.grid.z},
        {cudaDevAttrMaxSharedMemoryPerBlock, limits.sharedBytesPerBlock},
        {cudaDevAttrTotalConstantMemory, limits.constantBytes},
        {cudaDevAttrWarpSize, gpu.warpSize},
        {cudaDevAttrMaxPitch, std::numeric_limits<std::int32_t>::max()},
        {cudaDevAttrMaxRegistersPerBlock, limits.registersPerBlock},
        {cudaDevAttrClockRate, kilohertz(gpu.clockHertz)},
        {cudaDevAttrTextureAlignment, pitchAlignment},
        {cudaDevAttrTexturePitchAlignment, texturePitchAlignment},
        {cudaDevAttrSurfaceAlignment, pitchAlignment},
        {cudaDevAttrClusterLaunch, gpu.computeCapability.major >= 9},
        {cudaDevAttrMaxTexture1DWidth, 131072},
        {cudaDevAttrMaxTexture2DWidth, 131072},
        {cudaDevAttrMaxTexture2DHeight, 65536},
        {cudaDevAttrMaxTexture3DWidth, 16384},
        {cudaDevAttrMaxTexture3DHeight, 16384},
        {cudaDevAttrMaxTexture3DDepth, 16384},
        {cudaDevAttrMultiProcessorCount, gpu.multiprocessors},
        {cudaDevAttrPciBusId, ordinal},
        {cudaDevAttrMemoryClockRate, kilohertz(gpu.memoryClockHertz)},
        {cudaDevAttrGlobalMemoryBusWidth, gpu.memoryBusBits.value_or(0)},
        {cudaDevAttrL2CacheSize, gpu.l2Bytes.value_or(0)},
        {cudaDevAttrMaxThreadsPerMultiProcessor, limits.threadsPerMultiprocessor},
        {cudaDevAttrAsyncEngineCount, 2},
        {cudaDevAttrComputeCapabilityMajor, gpu.computeCapability.major},
        {cudaDevAttrComputeCapabilityMinor, gpu.computeCapability.minor},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, limits.sharedBytesPerMultiprocessor},
        {cudaDevAttrMaxRegistersPerMultiprocessor, limits.registersPerMultiprocessor},
        {cudaDevAttrSingleToDoublePrecisionPerfRatio,
         gpu.attribute("SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO").value_or(0)},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, limits.sharedBytesPerBlockOptIn},
        {cudaDevAttrMaxBlocksPerMultiprocessor, limits.blocksPerMultiprocessor},
        {cudaDevAttrReservedSharedMemoryPerBlock, limits.reservedSharedBytesPerBlock}};
    for (const cudaDeviceAttr feature :
         {cudaDevAttrGpuOverlap, cudaDevAttrCanMapHostMemory, cudaDevAttrConcurrentKernels,
          cudaDevAttrUnifiedAddressing, cudaDevAttrStreamPrioritiesSupported,
          cudaDevAttrGlobalL1CacheSupported, cudaDevAttrLocalL1CacheSupported, cudaDevAttrManagedMemory,
          cudaDevAttrConcurrentManagedAccess, cudaDevAttrComputePreemptionSupported,
          cudaDevAttrCooperativeLaunch, cudaDevAttrHostRegisterSupported, cudaDevAttrMemoryPoolsSupported}) {
        attributes[feature] = 1;
    }
    return attributes;
}

int versionOfToolkit(const Runtime &runtime)
{
    const Version version = runtime.settings.toolkit.version;
    return version.major * 1000 + version.minor * 10;
}

ApiResult<> setLimit(Runtime &runtime, cudaLimit limit, std::size_t value)
{
    constexpr std::size_t mostHeapBytes = 0xffff'0000;
    sim::Heap &heap = runtime.memory.simulated().heap();
    if (limit == cudaLimitStackSize && value > mostStackBytes) {
        return fail(cudaErrorInvalidValue,
                    fmt::format("A thread's stack can have at most {} bytes.", mostStackBytes));
    }
    if (limit == cudaLimitMallocHeapSize && heap.bytes() != 0) {
        return fail(cudaErrorInvalidValue, "The heap's size is fixed once a kernel has used it.",
                    "Set it before the first launch.");
    }
    if (limit == cudaLimitMallocHeapSize
        && value > std::min<std::size_t>(mostHeapBytes, runtime.memory.simulated().freeBytes())) {
        return fail({cudaErrorMemoryAllocation,
                     "The simulator has no room for such a heap.",
                     {},
                     Blame::Circumstances});
    }
    if (limit == cudaLimitStackSize) {
        runtime.modules.setStackBytes(runtime.device(), value);
    } else if (limit == cudaLimitMallocHeapSize) {
        heap = sim::Heap(value);
    }
    runtime.devices[runtime.device()].limits[limit] = value;
    return {};
}

std::size_t defaultLimit(cudaLimit limit)
{
    switch (limit) {
    case cudaLimitStackSize:
        return defaultStackBytes;
    case cudaLimitMallocHeapSize:
        return sim::limits::heapBytes;
    case cudaLimitPrintfFifoSize:
        return sim::limits::outputBytes;
    case cudaLimitDevRuntimePendingLaunchCount:
        return defaultPendingLaunches;
    default:
        return 0;
    }
}

ApiResult<> setPeerAccess(Runtime &runtime, int peer, bool isEnabled)
{
    WARPGLASS_TRY(runtime.checkDevice(peer));
    if (peer == runtime.device()) {
        return fail(cudaErrorPeerAccessUnsupported, "A GPU is not its own peer.");
    }
    std::uint32_t &peers = runtime.devices[runtime.device()].peers;
    if (((peers >> peer & 1) != 0) == isEnabled) {
        return fail({isEnabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled,
                     "That changes nothing.",
                     {},
                     Blame::Circumstances});
    }
    peers ^= 1U << peer;
    return {};
}

/// After a fault, a process cannot use the device again.
void resetDevice(Runtime &runtime)
{
    std::ignore = runtime.waitFor(runtime.streams.clockOfDevice(runtime.device()));
    const auto live = runtime.memory.live();
    for (TrackedMemory *memory : std::vector(live.begin(), live.end())) {
        if (memory->variableSymbol.empty() && memory->block.device == runtime.device()) {
            runtime.release(*memory);
        }
    }
    runtime.require(runtime.modules.resetVariables(runtime.device()));
    runtime.devices[runtime.device()].peers = 0;
}

cudaError_t askForLastError(const char *function, bool clears)
{
    const cudaError_t code = hostThread().lastError;
    if (code != cudaSuccess) {
        enterAlways(function, [code](Runtime &runtime) { runtime.recorder.excuseError(code); });
    }
    hostThread().lastError = clears ? cudaSuccess : code;
    return code;
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaGetLastError()
{
    return askForLastError(__func__, true);
}

WARPGLASS_EXPORTED cudaError_t cudaPeekAtLastError()
{
    return askForLastError(__func__, false);
}

WARPGLASS_EXPORTED const char *cudaGetErrorName(cudaError_t code)
{
    const ApiCall call(__func__);
    call.runtime().recorder.excuseError(code);
    return errorName(call.runtime(), code);
}

WARPGLASS_EXPORTED const char *cudaGetErrorString(cudaError_t code)
{
    const ApiCall call(__func__);
    call.runtime().recorder.excuseError(code);
    return errorText(call.runtime(), code);
}

WARPGLASS_EXPORTED cudaError_t cudaRuntimeGetVersion(int *version)
{
    return enterAlways(__func__, [&](Runtime &runtime) { return give(version, versionOfToolkit(runtime)); });
}

WARPGLASS_EXPORTED cudaError_t cudaDriverGetVersion(int *version)
{
    return cudaRuntimeGetVersion(version);
}

WARPGLASS_EXPORTED cudaError_t cudaGetDeviceCount(int *count)
{
    return enterAlways(__func__, [&](Runtime &runtime) { return give(count, runtime.settings.deviceCount); });
}

WARPGLASS_EXPORTED cudaError_t cudaGetDevice(int *device)
{
    return enterAlways(__func__, [&](Runtime &runtime) { return give(device, runtime.device()); });
}

WARPGLASS_EXPORTED cudaError_t cudaSetDevice(int device)
{
    return enterAlways(__func__, [&](Runtime &runtime) {
        return runtime.checkDevice(device).map([&] { hostThread().device = device; });
    });
}

/// All devices are alike.
WARPGLASS_EXPORTED cudaError_t cudaChooseDevice(int *device, const void * /*properties*/)
{
    return enterAlways(__func__, [&](Runtime &) { return give(device, 0); });
}

WARPGLASS_EXPORTED cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return enter(__func__, [&](Runtime &runtime) { runtime.devices[runtime.device()].flags = flags; });
}

WARPGLASS_EXPORTED cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    return enter(__func__, [&](Runtime &runtime) {
        return give(flags, runtime.devices[runtime.device()].flags | cudaDeviceMapHost);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device)
{
    return enterAlways(__func__, [&](Runtime &runtime) -> ApiResult<> {
        constexpr int farBeyondAll = 1000;
        WARPGLASS_TRY(runtime.checkDevice(device));
        const int number = valueAt<int>(&attribute); // It may be outside its enum's range.
        if (number < 1 || number > farBeyondAll) {
            return fail(cudaErrorInvalidValue, "There is no such attribute.");
        }
        return give(value, attributesOf(profileOf(runtime.settings.device).gpu, device)[attribute]);
    });
}

/// For the front's cudaGetDeviceProperties(), whose struct depends on the toolkit.
WARPGLASS_EXPORTED cudaError_t warpglassDescribeDevice(int device, char *name, std::size_t nameBytes,
                                                       std::size_t *memoryBytes)
{
    return enterAlways("cudaGetDeviceProperties", [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(give(memoryBytes, runtime.deviceInfo.totalMemory));
        runtime.deviceInfo.name.copy(name, nameBytes - 1);
        return runtime.checkDevice(device);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceSynchronize()
{
    return enter(__func__, [](Runtime &runtime) {
        runtime.showCall(CallKind::Wait);
        return runtime.waitForDevice();
    });
}

/// CUDA 12's old name.
WARPGLASS_EXPORTED cudaError_t cudaThreadSynchronize()
{
    return cudaDeviceSynchronize();
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceReset()
{
    return enterAlways(__func__, resetDevice);
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value)
{
    return enter(__func__, [&](Runtime &runtime) { return setLimit(runtime, limit, value); });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceGetLimit(std::size_t *value, cudaLimit limit)
{
    return enter(__func__, [&](Runtime &runtime) {
        return give(
            value,
            runtime.devices[runtime.device()].limits.try_emplace(limit, defaultLimit(limit)).first->second);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return enter(__func__, [&](Runtime &) {
        std::ignore = give(least, 0); // Either may be null.
        std::ignore = give(greatest, greatestPriority);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(runtime.checkDevice(device));
        WARPGLASS_TRY(runtime.checkDevice(peer));
        return give(can, device != peer);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/)
{
    return enter(__func__, [&](Runtime &runtime) { return setPeerAccess(runtime, peer, true); });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return enter(__func__, [&](Runtime &runtime) { return setPeerAccess(runtime, peer, false); });
}

// Hints and marks for a profiler, which change no result.

WARPGLASS_EXPORTED cudaError_t cudaDeviceSetCacheConfig(int /*preference*/)
{
    return enter(__func__, [](Runtime &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceSetSharedMemConfig(int /*bankSize*/)
{
    return enter(__func__, [](Runtime &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaProfilerStart()
{
    return enter(__func__, [](Runtime &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaProfilerStop()
{
    return enter(__func__, [](Runtime &) {});
}

} // namespace warpglass::runtime
