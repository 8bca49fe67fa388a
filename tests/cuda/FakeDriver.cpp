#include "tests/cuda/FakeDriver.h"

#include <cuda.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <list>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace warpglass::test::fake {

/// What every kind of handle points to.
struct Resource
{
    int gpu = 0;
    std::vector<char> bytes;
    std::string kernelName;
    double stamp = 0;                          ///< Of an event.
    std::vector<std::function<void()>> queued; ///< On a stream.
};

namespace {

struct Gpu
{
    const char *name;
    int major;
    int minor;
};

constexpr std::array<Gpu, gpuCount> gpus{
    {{"Fake GTX 1650", 7, 5}, {"Fake RTX 4090", 8, 9}, {"Fake A100", 8, 0}}};
constexpr std::size_t memoryBytes = 64 << 20;

/// They lack the clock, as a driver may lack any, and have one that no header knows yet.
const std::map<int, int> commonAttributes{{CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
                                          {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
                                          {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
                                          {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
                                          {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 65535},
                                          {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
                                          {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
                                          {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152},
                                          {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
                                          {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 65536},
                                          {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 14},
                                          {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 4'000'000},
                                          {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 256},
                                          {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 65536},
                                          {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1024},
                                          {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 65536},
                                          {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 65536},
                                          {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 16},
                                          {250, 7}};

Ledger ledger;
std::array<int, gpuCount> contexts{0, 1, 2};
thread_local std::vector<int> contextStack;
std::list<Resource> resources;
std::map<std::pair<const Resource *, std::string>, Resource> kernels;
double clockMilliseconds = 0;
bool poisoned = false;

CUresult create(Resource **handle, std::size_t bytes = 0)
{
    if (contextStack.empty() || bytes > memoryBytes) {
        return contextStack.empty() ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_OUT_OF_MEMORY;
    }
    *handle = &resources.emplace_back(Resource{contextStack.back(), std::vector<char>(bytes)});
    ++ledger.handles.at(contextStack.back());
    return CUDA_SUCCESS;
}

CUresult use(const Resource *handle)
{
    if (contextStack.empty() || contextStack.back() != handle->gpu || ledger.retained.at(handle->gpu) == 0) {
        ++ledger.wrongContextCalls;
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    return poisoned ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult destroy(Resource *handle)
{
    --ledger.handles.at(handle->gpu);
    handle->bytes = std::vector<char>();
    return use(handle);
}

CUresult allocate(char **start, std::size_t bytes)
{
    Resource *memory = nullptr;
    const CUresult status = create(&memory, bytes);
    *start = status == CUDA_SUCCESS ? memory->bytes.data() : nullptr;
    return status;
}

/// The memory that an address lies in, or null.
Resource *holderOf(const char *address)
{
    const auto holder = std::ranges::find_if(resources, [address](const Resource &each) {
        return std::less_equal()(each.bytes.data(), address)
               && std::less()(address, each.bytes.data() + each.bytes.size());
    });
    return holder == resources.end() ? nullptr : &*holder;
}

CUresult copy(char *to, const char *from, std::size_t bytes, const char *onDevice)
{
    std::copy_n(from, bytes, to);
    return use(holderOf(onDevice));
}

/// On a stream of its own, a copy waits until someone waits for it: as late as a GPU may do it.
CUresult enqueueCopy(char *to, const char *from, std::size_t bytes, const char *onDevice, Resource *stream)
{
    if (stream == nullptr) {
        return copy(to, from, bytes, onDevice);
    }
    stream->queued.emplace_back([=] { std::copy_n(from, bytes, to); });
    return use(holderOf(onDevice));
}

template <class T, class Value>
CUresult give(T *out, Value value)
{
    *out = value;
    return CUDA_SUCCESS;
}

CUresult getAttribute(int *value, CUdevice_attribute attribute, int gpu)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        return give(value, gpus.at(gpu).major);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        return give(value, gpus.at(gpu).minor);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
        return give(value, gpu == 2 ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS : CU_COMPUTEMODE_DEFAULT);
    default:
        break;
    }
    const auto found = commonAttributes.find(attribute);
    return found == commonAttributes.end() ? CUDA_ERROR_INVALID_VALUE : give(value, found->second);
}

} // namespace

const Ledger *fakeDriverLedger()
{
    return &ledger;
}

// Each entry point is exported under the driver's name, and takes only the leading arguments that it needs.
#define ENTRY(symbol, parameters)                                                                            \
    __attribute__((visibility("default"))) CUresult symbol##Fake parameters __asm__(#symbol);                \
    CUresult symbol##Fake parameters

ENTRY(cuInit, ())
{
    return CUDA_SUCCESS;
}

ENTRY(cuDriverGetVersion, (int *version))
{
    return give(version, 13'000);
}

ENTRY(cuGetErrorName, (CUresult, const char **name))
{
    return give(name, "FAKE");
}

ENTRY(cuGetErrorString, (CUresult, const char **text))
{
    return give(text, "it failed");
}

ENTRY(cuDeviceGetCount, (int *count))
{
    return give(count, gpuCount);
}

ENTRY(cuDeviceGet, (int *gpu, int ordinal))
{
    return ordinal < gpuCount ? give(gpu, ordinal) : CUDA_ERROR_INVALID_DEVICE;
}

ENTRY(cuDeviceGetName, (char *name, int size, int gpu))
{
    std::snprintf(name, size, "%s", gpus.at(gpu).name);
    return CUDA_SUCCESS;
}

ENTRY(cuDeviceGetUuid_v2, (CUuuid * uuid, int gpu))
{
    return give(&uuid->bytes[15], static_cast<char>(0xA0 + gpu));
}

ENTRY(cuDeviceTotalMem_v2, (std::size_t *bytes))
{
    return give(bytes, memoryBytes);
}

ENTRY(cuDeviceGetAttribute, (int *value, CUdevice_attribute attribute, int gpu))
{
    return getAttribute(value, attribute, gpu);
}

ENTRY(cuDevicePrimaryCtxRetain, (int **context, int gpu))
{
    ++ledger.retained.at(gpu);
    return give(context, &contexts.at(gpu));
}

ENTRY(cuDevicePrimaryCtxRelease_v2, (int gpu))
{
    --ledger.retained.at(gpu);
    return CUDA_SUCCESS;
}

ENTRY(cuCtxPushCurrent_v2, (const int *context))
{
    contextStack.push_back(*context);
    ++ledger.contextDepth;
    return CUDA_SUCCESS;
}

ENTRY(cuCtxPopCurrent_v2, ())
{
    contextStack.pop_back();
    --ledger.contextDepth;
    return CUDA_SUCCESS;
}

ENTRY(cuCtxGetLimit, (std::size_t *bytes, CUlimit limit))
{
    return give(bytes, limit == CU_LIMIT_STACK_SIZE ? ledger.stackBytes : printfRingBytes);
}

ENTRY(cuCtxSetLimit, (CUlimit limit, std::size_t bytes))
{
    if (limit != CU_LIMIT_STACK_SIZE || bytes > mostStackBytes) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    ledger.stackBytes = bytes;
    return CUDA_SUCCESS;
}

ENTRY(cuCtxSynchronize, ())
{
    return poisoned ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

ENTRY(cuMemGetInfo_v2, (std::size_t *free))
{
    return give(free, memoryBytes);
}

ENTRY(cuMemAlloc_v2, (char **start, std::size_t bytes))
{
    return allocate(start, bytes);
}

ENTRY(cuMemFree_v2, (char *start))
{
    return destroy(holderOf(start));
}

ENTRY(cuMemcpyHtoD_v2, (char *to, const char *from, std::size_t bytes))
{
    return copy(to, from, bytes, to);
}

ENTRY(cuMemcpyDtoH_v2, (char *to, const char *from, std::size_t bytes))
{
    return copy(to, from, bytes, from);
}

ENTRY(cuModuleLoadDataEx, (Resource * *module, const char *code))
{
    ledger.lastCode = code;
    return create(module);
}

ENTRY(cuLinkCreate_v2, (unsigned /*count*/, void * /*options*/, void * /*values*/, Resource **linker))
{
    return create(linker);
}

ENTRY(cuLinkAddData_v2, (Resource * linker))
{
    return use(linker);
}

ENTRY(cuLinkComplete, (Resource * linker, const char **code))
{
    *code = "linked";
    return use(linker);
}

ENTRY(cuLinkDestroy, (Resource * linker))
{
    return destroy(linker);
}

ENTRY(cuModuleUnload, (Resource * module))
{
    return destroy(module);
}

ENTRY(cuModuleGetFunction, (Resource * *kernel, Resource *module, const char *name))
{
    *kernel = &kernels.try_emplace({module, name}, Resource{module->gpu, {}, name}).first->second;
    return use(module);
}

ENTRY(cuModuleGetGlobal_v2, ())
{
    return CUDA_ERROR_NOT_FOUND;
}

ENTRY(cuFuncSetAttribute, (Resource * kernel))
{
    return use(kernel);
}

ENTRY(cuLaunchKernel, (Resource * kernel, unsigned grid, unsigned, unsigned, unsigned, unsigned, unsigned,
                       unsigned, void *, void **arguments))
{
    clockMilliseconds += launchMilliseconds;
    if (kernel->kernelName.find(countingKernel) != std::string::npos) {
        ++**static_cast<char **>(arguments[0]);
    }
    poisoned = poisoned || grid == faultingGrid;
    return use(kernel);
}

ENTRY(cuLaunchCooperativeKernel, ())
{
    return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
}

ENTRY(cuEventCreate, (Resource * *event))
{
    return create(event);
}

ENTRY(cuEventDestroy_v2, (Resource * event))
{
    return destroy(event);
}

ENTRY(cuEventRecord, (Resource * event))
{
    event->stamp = clockMilliseconds;
    return use(event);
}

ENTRY(cuEventElapsedTime, (float *milliseconds, Resource *start, Resource *end))
{
    *milliseconds = static_cast<float>(end->stamp - start->stamp);
    return use(start);
}

ENTRY(cuDeviceCanAccessPeer, (int *canAccess, int gpu, int other))
{
    return give(canAccess, gpu + other == 3 ? 1 : 0);
}

ENTRY(cuMemHostAlloc, (char **start, std::size_t bytes))
{
    const char *most = std::getenv(pinnableBytesVariable);
    return most != nullptr && bytes > std::stoul(most) ? CUDA_ERROR_OUT_OF_MEMORY : allocate(start, bytes);
}

ENTRY(cuMemFreeHost, (char *start))
{
    return destroy(holderOf(start));
}

ENTRY(cuMemHostGetDevicePointer_v2, (char **onDevice, char *onHost))
{
    return give(onDevice, onHost);
}

ENTRY(cuMemcpyHtoDAsync_v2, (char *to, const char *from, std::size_t bytes, Resource *stream))
{
    return enqueueCopy(to, from, bytes, to, stream);
}

ENTRY(cuMemcpyDtoHAsync_v2, (char *to, const char *from, std::size_t bytes, Resource *stream))
{
    return enqueueCopy(to, from, bytes, from, stream);
}

ENTRY(cuMemcpyDtoDAsync_v2, (char *to, const char *from, std::size_t bytes))
{
    clockMilliseconds += 1000 * static_cast<double>(bytes) / copyBytesPerSecond;
    return copy(to, from, bytes, to);
}

ENTRY(cuStreamCreate, (Resource * *stream))
{
    return create(stream);
}

ENTRY(cuStreamDestroy_v2, (Resource * stream))
{
    return destroy(stream);
}

ENTRY(cuStreamSynchronize, (Resource * stream))
{
    for (const auto &work : std::exchange(stream->queued, {})) {
        work();
    }
    return use(stream);
}

ENTRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, ())
{
    return CUDA_ERROR_NOT_SUPPORTED;
}

} // namespace warpglass::test::fake
