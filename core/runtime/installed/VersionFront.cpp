// The functions of the runtime whose parameters or structs differ between versions of CUDA.
//
// This file is installed as source, and compiled against the user's own headers into the stand-in for their
// libcudart. So it needs nothing but those headers.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstring>

extern "C" {

cudaError_t warpglassDescribeDevice(int device, char *name, std::size_t nameBytes, std::size_t *memoryBytes);
cudaError_t warpglassAdvise(const char *function, const void *pointer, std::size_t bytes, int device,
                            cudaStream_t stream);
cudaError_t warpglassAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, std::size_t count);

} // extern "C"

namespace {

/// Copies attributes of one device into members of any integer type.
struct AttributeReader
{
    int device;

    template <class T>
    void operator()(T &member, cudaDeviceAttr attribute) const
    {
        int value = 0;
        cudaDeviceGetAttribute(&value, attribute, device);
        member = value;
    }
};

void readLimits(cudaDeviceProp &to, const AttributeReader &read)
{
    read(to.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
    read(to.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
    read(to.warpSize, cudaDevAttrWarpSize);
    read(to.memPitch, cudaDevAttrMaxPitch);
    read(to.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
    for (int axis = 0; axis < 3; ++axis) {
        read(to.maxThreadsDim[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
        read(to.maxGridSize[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
    }
    read(to.totalConstMem, cudaDevAttrTotalConstantMemory);
    read(to.major, cudaDevAttrComputeCapabilityMajor);
    read(to.minor, cudaDevAttrComputeCapabilityMinor);
    read(to.textureAlignment, cudaDevAttrTextureAlignment);
    read(to.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
    read(to.surfaceAlignment, cudaDevAttrSurfaceAlignment);
    read(to.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
    read(to.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth);
    read(to.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight);
    for (int axis = 0; axis < 3; ++axis) {
        read(to.maxTexture3D[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxTexture3DWidth + axis));
    }
    read(to.multiProcessorCount, cudaDevAttrMultiProcessorCount);
    read(to.pciBusID, cudaDevAttrPciBusId);
    read(to.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
    read(to.l2CacheSize, cudaDevAttrL2CacheSize);
    read(to.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    read(to.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    read(to.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
    read(to.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    read(to.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
    read(to.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
}

void readFeatures(cudaDeviceProp &to, const AttributeReader &read)
{
    read(to.canMapHostMemory, cudaDevAttrCanMapHostMemory);
    read(to.concurrentKernels, cudaDevAttrConcurrentKernels);
    read(to.asyncEngineCount, cudaDevAttrAsyncEngineCount);
    read(to.unifiedAddressing, cudaDevAttrUnifiedAddressing);
    read(to.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
    read(to.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
    read(to.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
    read(to.managedMemory, cudaDevAttrManagedMemory);
    read(to.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
    read(to.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
    read(to.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
    read(to.clusterLaunch, cudaDevAttrClusterLaunch);
    read(to.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
    read(to.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
#if CUDART_VERSION < 13000
    read(to.clockRate, cudaDevAttrClockRate);
    read(to.memoryClockRate, cudaDevAttrMemoryClockRate);
    read(to.deviceOverlap, cudaDevAttrGpuOverlap);
    read(to.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
#endif
}

} // namespace

// The headers have their own names for the parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    if (properties == nullptr) {
        return warpglassDescribeDevice(device, nullptr, 0, nullptr);
    }
    std::memset(properties, 0, sizeof *properties);
    const cudaError_t code = warpglassDescribeDevice(device, properties->name, sizeof properties->name,
                                                     &properties->totalGlobalMem);
    if (code == cudaSuccess) {
        readLimits(*properties, {device});
        readFeatures(*properties, {device});
    }
    return code;
}

#if CUDART_VERSION >= 13000

static int deviceOf(cudaMemLocation location)
{
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, std::size_t bytes, cudaMemLocation location,
                                 unsigned /*flags*/, cudaStream_t stream)
{
    return warpglassAdvise(__func__, pointer, bytes, deviceOf(location), stream);
}

cudaError_t cudaMemAdvise(const void *pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/)
{
    return warpglassAdvise(__func__, pointer, bytes, cudaCpuDeviceId, nullptr);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData * /*edges*/,
                                     std::size_t count)
{
    return warpglassAddDependencies(graph, from, to, count);
}

#else

cudaError_t cudaMemPrefetchAsync(const void *pointer, std::size_t bytes, int device, cudaStream_t stream)
{
    return warpglassAdvise(__func__, pointer, bytes, device, stream);
}

cudaError_t cudaMemAdvise(const void *pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/, int /*device*/)
{
    return warpglassAdvise(__func__, pointer, bytes, cudaCpuDeviceId, nullptr);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, std::size_t count)
{
    return warpglassAddDependencies(graph, from, to, count);
}

#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
