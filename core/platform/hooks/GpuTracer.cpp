// Records the timeline of a program that runs on a real GPU. It is preloaded, passes each call on to NVIDIA's
// libcudart, and times what goes into a stream between two events of its own. It also tells of the calls that
// fail.
//
// This file is installed as source, and compiled against the user's own headers.

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

/// The function of this name in the libraries after this one, which is NVIDIA's.
#define WARPGLASS_NVIDIA(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

/// The same in Warpglass's runtime, which keeps the record. It is loaded so that it stands in for nothing.
#define WARPGLASS_RECORDER(function)                                                                         \
    reinterpret_cast<decltype(&(function))>(dlsym(recorderLibrary(), #function))

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// core/runtime/api/Tracing.cpp describes these.
void warpglassTraceKernel(const void *function, const char *symbol);
double warpglassTraceTime();
std::int64_t warpglassTraceCall(const char *kind, const char *function, double begin,
                                const cudaStream_t *stream, const void *kernel, const dim3 *shape);
void warpglassTraceGpuTimes(std::int64_t call, double begin, double end);
void warpglassTraceFailure(const char *function, cudaError_t code, const void *kernel);
void warpglassTraceQuestion(cudaError_t code);

void __cudaRegisterFunction(void **binary, const char *function, char *address, const char *symbol, int limit,
                            void *a, void *b, void *c, void *d, int *e);
cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *function);
cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                               std::size_t sharedBytes, cudaStream_t stream);

} // extern "C"
// NOLINTEND(readability-identifier-naming)

namespace {

void *recorderLibrary()
{
    static void *const library = dlopen(std::getenv("NVTX_INJECTION64_PATH"), RTLD_NOW | RTLD_LOCAL);
    return library;
}

/// Work in a stream, between two events.
struct TimedCall
{
    std::int64_t call;
    int device;
    cudaEvent_t begin;
    cudaEvent_t end;
};

/// An event whose time on the host's clock is known.
struct ReferenceEvent
{
    cudaEvent_t event;
    double time;
};

/// It is never destroyed, since the program may call CUDA until its very end.
struct TracerState
{
    std::recursive_mutex mutex;
    std::vector<TimedCall> timed;
    std::map<int, ReferenceEvent> references; ///< By device.
    std::map<const void *, const void *> kernelsByHandle;
    bool isFull = false;
};

TracerState &tracer()
{
    static auto *const state = new TracerState;
    return *state;
}

/// Work that has not finished keeps the time of its call. Waiting for it would change what the program does.
void collectTimes()
{
    const std::lock_guard<std::recursive_mutex> lock(tracer().mutex);
    for (const TimedCall &timed : tracer().timed) {
        const ReferenceEvent &reference = tracer().references[timed.device];
        float begin = 0;
        float length = 0;
        if (cudaEventElapsedTime(&begin, reference.event, timed.begin) == cudaSuccess
            && cudaEventElapsedTime(&length, timed.begin, timed.end) == cudaSuccess) {
            WARPGLASS_RECORDER(warpglassTraceGpuTimes)(timed.call, reference.time + begin,
                                                       reference.time + begin + length);
        }
    }
    tracer().timed.clear();
    tracer().references.clear();
}

cudaEvent_t recordedEvent(cudaStream_t stream)
{
    cudaEvent_t event = nullptr;
    if (cudaEventCreate(&event) == cudaSuccess) {
        cudaEventRecord(event, stream);
    }
    return event;
}

/// Returns the device.
int provideReference()
{
    int device = 0;
    cudaGetDevice(&device);
    // NOLINTNEXTLINE(readability-container-contains): users compile this as C++17.
    if (tracer().references.find(device) == tracer().references.end()) {
        cudaStream_t idle = nullptr;
        cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking);
        cudaEvent_t event = recordedEvent(idle);
        WARPGLASS_NVIDIA(cudaEventSynchronize)(event);
        tracer().references[device] = {event, WARPGLASS_RECORDER(warpglassTraceTime)()};
        cudaStreamDestroy(idle);
        std::atexit(collectTimes); // After CUDA has started, and so before it ends.
    }
    return device;
}

template <class Call>
cudaError_t traceOnHost(const char *kind, const char *function, const Call &call)
{
    const double begin = WARPGLASS_RECORDER(warpglassTraceTime)();
    const cudaError_t code = call();
    if (code == cudaSuccess) {
        WARPGLASS_RECORDER(warpglassTraceCall)(kind, function, begin, nullptr, nullptr, nullptr);
    } else {
        WARPGLASS_RECORDER(warpglassTraceFailure)(function, code, nullptr);
    }
    return code;
}

/// What a graph captures does not run now. Nor is an earlier error disturbed, or a stream that is none.
bool isTimeable(cudaStream_t stream)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return !tracer().isFull && WARPGLASS_NVIDIA(cudaPeekAtLastError)() == cudaSuccess
           && cudaStreamIsCapturing(stream, &status) == cudaSuccess && status == cudaStreamCaptureStatusNone;
}

template <class Call>
cudaError_t traceInStream(const char *kind, const char *function, cudaStream_t stream, const Call &call,
                          const void *kernel = nullptr, const dim3 *shape = nullptr)
{
    std::unique_lock<std::recursive_mutex> lock(tracer().mutex);
    const bool timesIt = isTimeable(stream);
    TimedCall timed{0, timesIt ? provideReference() : 0, timesIt ? recordedEvent(stream) : nullptr, nullptr};
    lock.unlock();
    const double begin = WARPGLASS_RECORDER(warpglassTraceTime)();
    const cudaError_t code = call();
    lock.lock();
    if (code != cudaSuccess) {
        WARPGLASS_RECORDER(warpglassTraceFailure)(function, code, kernel);
    }
    if (code == cudaSuccess && (timesIt || tracer().isFull)) {
        timed.end = timesIt ? recordedEvent(stream) : nullptr;
        timed.call = WARPGLASS_RECORDER(warpglassTraceCall)(kind, function, begin, &stream, kernel, shape);
        tracer().isFull = timed.call < 0;
        tracer().timed.insert(tracer().timed.end(), tracer().isFull ? 0 : 1, timed);
    }
    return code;
}

template <class Call>
cudaError_t traceLaunch(const void *kernel, dim3 grid, dim3 block, cudaStream_t stream, const Call &call)
{
    const std::vector<dim3> shape{grid, block};
    return traceInStream("launch", "cudaLaunchKernel", stream, call, kernel, shape.data());
}

cudaError_t traceQuestion(cudaError_t code)
{
    if (code != cudaSuccess) {
        WARPGLASS_RECORDER(warpglassTraceQuestion)(code);
    }
    return code;
}

} // namespace

#define WARPGLASS_ON_HOST(kind, function, ...)                                                               \
    traceOnHost(kind, #function, [&] { return WARPGLASS_NVIDIA(function)(__VA_ARGS__); })
#define WARPGLASS_IN_STREAM(kind, stream, function, ...)                                                     \
    traceInStream(kind, #function, stream, [&] { return WARPGLASS_NVIDIA(function)(__VA_ARGS__); })

// The headers have their own names for the parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

void __cudaRegisterFunction(void **binary, const char *function, char *address, const char *symbol, int limit,
                            void *a, void *b, void *c, void *d, int *e)
{
    WARPGLASS_RECORDER(warpglassTraceKernel)(function, symbol);
    WARPGLASS_NVIDIA(__cudaRegisterFunction)(binary, function, address, symbol, limit, a, b, c, d, e);
}

cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *function)
{
    const cudaError_t code = WARPGLASS_NVIDIA(__cudaGetKernel)(handle, function);
    const std::lock_guard<std::recursive_mutex> lock(tracer().mutex);
    tracer().kernelsByHandle[*handle] = function;
    return code;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                               std::size_t sharedBytes, cudaStream_t stream)
{
    std::unique_lock<std::recursive_mutex> lock(tracer().mutex);
    const void *kernel = tracer().kernelsByHandle[handle];
    lock.unlock();
    return traceLaunch(kernel, grid, block, stream, [&] {
        return WARPGLASS_NVIDIA(__cudaLaunchKernel)(handle, grid, block, arguments, sharedBytes, stream);
    });
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             std::size_t sharedBytes, cudaStream_t stream)
{
    return traceLaunch(kernel, grid, block, stream, [&] {
        return WARPGLASS_NVIDIA(cudaLaunchKernel)(kernel, grid, block, arguments, sharedBytes, stream);
    });
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        std::size_t sharedBytes, cudaStream_t stream)
{
    return traceLaunch(kernel, grid, block, stream, [&] {
        return WARPGLASS_NVIDIA(cudaLaunchCooperativeKernel)(kernel, grid, block, arguments, sharedBytes,
                                                             stream);
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *launch, const void *kernel, void **arguments)
{
    return traceLaunch(kernel, launch->gridDim, launch->blockDim, launch->stream,
                       [&] { return WARPGLASS_NVIDIA(cudaLaunchKernelExC)(launch, kernel, arguments); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream)
{
    return WARPGLASS_IN_STREAM("library", stream, cudaGraphLaunch, graph, stream);
}

cudaError_t cudaMemcpy(void *target, const void *source, std::size_t bytes, cudaMemcpyKind kind)
{
    return WARPGLASS_IN_STREAM("copy", nullptr, cudaMemcpy, target, source, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void *target, const void *source, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return WARPGLASS_IN_STREAM("copy", stream, cudaMemcpyAsync, target, source, bytes, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *source, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind)
{
    return WARPGLASS_IN_STREAM("copy", nullptr, cudaMemcpyToSymbol, symbol, source, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *target, const void *symbol, std::size_t bytes, std::size_t offset,
                                 cudaMemcpyKind kind)
{
    return WARPGLASS_IN_STREAM("copy", nullptr, cudaMemcpyFromSymbol, target, symbol, bytes, offset, kind);
}

cudaError_t cudaMemset(void *target, int value, std::size_t bytes)
{
    return WARPGLASS_IN_STREAM("set", nullptr, cudaMemset, target, value, bytes);
}

cudaError_t cudaMemsetAsync(void *target, int value, std::size_t bytes, cudaStream_t stream)
{
    return WARPGLASS_IN_STREAM("set", stream, cudaMemsetAsync, target, value, bytes, stream);
}

cudaError_t cudaMalloc(void **pointer, std::size_t bytes)
{
    return WARPGLASS_ON_HOST("allocate", cudaMalloc, pointer, bytes);
}

cudaError_t cudaMallocManaged(void **pointer, std::size_t bytes, unsigned flags)
{
    return WARPGLASS_ON_HOST("allocate", cudaMallocManaged, pointer, bytes, flags);
}

cudaError_t cudaMallocHost(void **pointer, std::size_t bytes)
{
    return WARPGLASS_ON_HOST("allocate", cudaMallocHost, pointer, bytes);
}

cudaError_t cudaHostAlloc(void **pointer, std::size_t bytes, unsigned flags)
{
    return WARPGLASS_ON_HOST("allocate", cudaHostAlloc, pointer, bytes, flags);
}

cudaError_t cudaFree(void *pointer)
{
    return WARPGLASS_ON_HOST("free", cudaFree, pointer);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return WARPGLASS_ON_HOST("free", cudaFreeHost, pointer);
}

cudaError_t cudaDeviceSynchronize()
{
    return WARPGLASS_ON_HOST("wait", cudaDeviceSynchronize, );
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return WARPGLASS_ON_HOST("wait", cudaStreamSynchronize, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return WARPGLASS_ON_HOST("wait", cudaEventSynchronize, event);
}

cudaError_t cudaGetLastError()
{
    return traceQuestion(WARPGLASS_NVIDIA(cudaGetLastError)());
}

cudaError_t cudaPeekAtLastError()
{
    return traceQuestion(WARPGLASS_NVIDIA(cudaPeekAtLastError)());
}

const char *cudaGetErrorName(cudaError_t code)
{
    return WARPGLASS_NVIDIA(cudaGetErrorName)(traceQuestion(code));
}

const char *cudaGetErrorString(cudaError_t code)
{
    return WARPGLASS_NVIDIA(cudaGetErrorString)(traceQuestion(code));
}

cudaError_t cudaDeviceReset()
{
    collectTimes();
    return WARPGLASS_NVIDIA(cudaDeviceReset)();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
