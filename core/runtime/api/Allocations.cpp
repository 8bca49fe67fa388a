// Allocating and freeing memory of every kind.

#include "core/base/Multiples.h"
#include "core/runtime/Entry.h"
#include "core/runtime/Transfers.h"

namespace warpglass::runtime {
namespace {

ApiResult<> forbidInStrictCapture(Runtime &runtime)
{
    return runtime.graphs.forbidDuringCapture(
        cudaErrorStreamCaptureUnsupported,
        [](const CudaStream &stream) { return stream.capturePoint.capture->forbidsUnsafeCalls; });
}

ApiResult<> allocateFor(Runtime &runtime, void **pointer, MemoryKind kind, std::size_t bytes)
{
    WARPGLASS_TRY(give(pointer, nullptr));
    WARPGLASS_TRY(forbidInStrictCapture(runtime));
    if (bytes == 0) {
        return {};
    }
    return runtime.allocate(kind, bytes).map([pointer](const TrackedMemory *memory) {
        *pointer = std::bit_cast<void *>(memory->address);
    });
}

cudaError_t enterAllocation(const char *function, void **pointer, MemoryKind kind, std::size_t bytes)
{
    return enter(function, [&](Runtime &runtime) { return allocateFor(runtime, pointer, kind, bytes); });
}

/// A size that wraps around is one that no memory has room for.
std::size_t productOf(std::size_t one, std::size_t other)
{
    return one != 0 && other > INT64_MAX / one ? INT64_MAX : one * other;
}

ApiResult<> allocatePitched(Runtime &runtime, void **pointer, std::size_t *pitch, cudaExtent extent)
{
    WARPGLASS_TRY(give(pitch, roundUpTo(extent.width, pitchAlignment)));
    if (*pitch < extent.width) {
        return fail(cudaErrorInvalidValue, "No row is that wide.", "Is the width negative?");
    }
    const std::size_t bytes = productOf(productOf(*pitch, extent.height), extent.depth);
    return allocateFor(runtime, pointer, MemoryKind::Device, bytes);
}

std::string releaserOf(const TrackedMemory &memory)
{
    if (memory.block.kind != MemoryKind::Pinned) {
        return "cudaFree";
    }
    return memory.isRegistered ? "cudaHostUnregister" : "cudaFreeHost";
}

/// The memory that `function` may release by this pointer.
ApiResult<TrackedMemory *> findForRelease(Runtime &runtime, void *pointer, const std::string &function)
{
    const auto [memory, offset] = runtime.memory.find(pointer);
    const cudaError_t code =
        function == "cudaHostUnregister" ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
    if (memory == nullptr) {
        const std::string text = runtime.call().argument(0);
        return fail(
            {code,
             fmt::format("{} is not memory from CUDA.", text.empty() ? "The pointer" : '`' + text + '`'),
             text.starts_with('&') ? "Pass the pointer itself, without `&`."
                                   : "Memory from `malloc` needs `free`, and from `new`, `delete`.",
             Blame::Program, variableIn(text)});
    }
    if (memory->isFreed()) {
        return fail(memory->failure(code, "The memory has been freed already.",
                                    "Free it once, and set the pointer to null."));
    }
    if (offset != 0 || !memory->variableSymbol.empty()) {
        return fail(memory->failure(code, "The pointer is not one that an allocation gave.",
                                    "Keep that one as it is, and free it."));
    }
    if (const std::string releaser = releaserOf(*memory); releaser != function) {
        return fail(memory->failure(code, "It is another kind of memory.", "Call `" + releaser + "`."));
    }
    return memory;
}

/// It waits for the device first, as CUDA does.
ApiResult<> releaseAfterWaiting(Runtime &runtime, void *pointer, const std::string &function)
{
    if (pointer == nullptr) {
        return {};
    }
    const auto memory = findForRelease(runtime, pointer, function);
    WARPGLASS_TRY(memory);
    WARPGLASS_TRY(forbidInStrictCapture(runtime));
    VectorClock everything;
    for (int device = 0; device < runtime.settings.deviceCount; ++device) {
        if (device == (*memory)->block.device || (*memory)->isOnHost()) {
            everything.join(runtime.streams.clockOfDevice(device));
        }
    }
    WARPGLASS_TRY(runtime.waitFor(everything));
    runtime.release(**memory);
    return {};
}

ApiResult<CudaStream *> streamForOrderedMemory(Runtime &runtime, cudaStream_t handle)
{
    return runtime.find(handle).map([&](CudaStream *stream) {
        if (stream->capturePoint.capture) {
            runtime.refuseUse(fmt::format("calls {} in a graph", runtime.call().function));
        }
        return stream;
    });
}

ApiResult<> allocateInStream(Runtime &runtime, void **pointer, std::size_t bytes, cudaStream_t stream)
{
    WARPGLASS_TRY(streamForOrderedMemory(runtime, stream));
    return allocateFor(runtime, pointer, MemoryKind::Device, bytes);
}

/// Advice is for managed memory only, and changes no result.
ApiResult<> checkManagedRange(Runtime &runtime, const void *pointer, std::size_t bytes)
{
    const auto [memory, offset] = runtime.memory.find(pointer);
    if (memory == nullptr || memory->block.kind != MemoryKind::Managed || memory->isFreed()) {
        return fail(cudaErrorInvalidValue, "That is not managed memory.",
                    "Allocate it with `cudaMallocManaged`.");
    }
    if (offset > memory->block.bytes
        || bytes > roundUpTo(memory->block.bytes, platform::pageBytes()) - offset) {
        return fail(memory->failure(cudaErrorInvalidValue, "The range goes past the allocation's end."));
    }
    return {};
}

cudaMemoryType memoryTypeOf(MemoryKind kind)
{
    if (kind == MemoryKind::Pinned) {
        return cudaMemoryTypeHost;
    }
    return kind == MemoryKind::Managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaMalloc(void **pointer, std::size_t bytes)
{
    return enterAllocation(__func__, pointer, MemoryKind::Device, bytes);
}

WARPGLASS_EXPORTED cudaError_t cudaMallocManaged(void **pointer, std::size_t bytes, unsigned /*flags*/)
{
    return enterAllocation(__func__, pointer, MemoryKind::Managed, bytes);
}

WARPGLASS_EXPORTED cudaError_t cudaMallocHost(void **pointer, std::size_t bytes)
{
    return enterAllocation(__func__, pointer, MemoryKind::Pinned, bytes);
}

WARPGLASS_EXPORTED cudaError_t cudaHostAlloc(void **pointer, std::size_t bytes, unsigned /*flags*/)
{
    return enterAllocation(__func__, pointer, MemoryKind::Pinned, bytes);
}

WARPGLASS_EXPORTED cudaError_t cudaMallocPitch(void **pointer, std::size_t *pitch, std::size_t width,
                                               std::size_t height)
{
    return enter(__func__, [&](Runtime &runtime) {
        return allocatePitched(runtime, pointer, pitch, {width, height, 1});
    });
}

WARPGLASS_EXPORTED cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(give(memory, cudaPitchedPtr{nullptr, 0, extent.width, extent.height}));
        return allocatePitched(runtime, &memory->ptr, &memory->pitch, extent);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaFree(void *pointer)
{
    return enter(__func__,
                 [&](Runtime &runtime) { return releaseAfterWaiting(runtime, pointer, "cudaFree"); });
}

WARPGLASS_EXPORTED cudaError_t cudaFreeHost(void *pointer)
{
    return enter(__func__,
                 [&](Runtime &runtime) { return releaseAfterWaiting(runtime, pointer, "cudaFreeHost"); });
}

WARPGLASS_EXPORTED cudaError_t cudaHostRegister(void *pointer, std::size_t bytes, unsigned /*flags*/)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        if (bytes == 0 || !platform::isMapped(reinterpret_cast<std::uint64_t>(pointer))) {
            return fail(cudaErrorInvalidValue, "That is no memory of the host's.");
        }
        const HostCall &call = runtime.call();
        const MemoryBlock block{variableIn(call.argument(0)), MemoryKind::Pinned, bytes, runtime.device(),
                                call.location};
        return runtime.memory.adopt(block, static_cast<std::byte *>(pointer)).map([&](TrackedMemory *memory) {
            runtime.showAllocation(*memory);
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaHostUnregister(void *pointer)
{
    return enter(__func__, [&](Runtime &runtime) {
        return releaseAfterWaiting(runtime, pointer, "cudaHostUnregister");
    });
}

WARPGLASS_EXPORTED cudaError_t cudaHostGetDevicePointer(void **devicePointer, void *hostPointer,
                                                        unsigned /*flags*/)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        const auto [memory, offset] = runtime.memory.find(hostPointer);
        if (memory == nullptr || !memory->isOnHost() || memory->isFreed()) {
            return fail(cudaErrorInvalidValue, "That is not pinned memory.",
                        "Allocate it with `cudaHostAlloc`, or pin it with `cudaHostRegister`.");
        }
        return give(devicePointer, std::bit_cast<void *>(memory->address + offset));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaMallocAsync(void **pointer, std::size_t bytes, cudaStream_t stream)
{
    return enter(__func__,
                 [&](Runtime &runtime) { return allocateInStream(runtime, pointer, bytes, stream); });
}

WARPGLASS_EXPORTED cudaError_t cudaMallocFromPoolAsync(void **pointer, std::size_t bytes, cudaMemPool_t pool,
                                                       cudaStream_t stream)
{
    return enter(__func__, pool, [&](Runtime &runtime, MemoryPool &) {
        return allocateInStream(runtime, pointer, bytes, stream);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        const auto stream = streamForOrderedMemory(runtime, handle);
        WARPGLASS_TRY(stream);
        if (pointer == nullptr) {
            return {};
        }
        return findForRelease(runtime, pointer, "cudaFree").map([&](TrackedMemory *memory) {
            runtime.streams.beginWork(**stream);
            runtime.memoryChecks.checkRelease(*memory, (*stream)->clock, runtime.call());
            runtime.release(*memory);
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    return enter(__func__, [&](Runtime &runtime) {
        return runtime.checkDevice(device).and_then([&] {
            cudaMemPool_t &own = runtime.devices[device].defaultPool;
            own = own != nullptr ? own : runtime.libraries.pools.add({});
            return give(pool, own);
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return cudaDeviceGetDefaultMemPool(pool, device);
}

WARPGLASS_EXPORTED cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps * /*properties*/)
{
    return enter(__func__, [&](Runtime &runtime) { return give(pool, runtime.libraries.pools.add({})); });
}

WARPGLASS_EXPORTED cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    return enter(__func__, [&](Runtime &runtime) { return runtime.libraries.pools.remove(pool); });
}

/// A pool keeps nothing here, so neither this nor the next has anything to change.
WARPGLASS_EXPORTED cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                                       void * /*value*/)
{
    return enter(__func__, pool, [](Runtime &, MemoryPool &) {});
}

WARPGLASS_EXPORTED cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*bytes*/)
{
    return enter(__func__, pool, [](Runtime &, MemoryPool &) {});
}

/// For the front's cudaMemPrefetchAsync() and cudaMemAdvise(), whose parameters depend on the toolkit.
WARPGLASS_EXPORTED cudaError_t warpglassAdvise(const char *function, const void *pointer, std::size_t bytes,
                                               int device, cudaStream_t stream)
{
    return enter(function, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(runtime.find(stream));
        WARPGLASS_TRY(runtime.checkDevice(device == cudaCpuDeviceId ? 0 : device));
        return checkManagedRange(runtime, pointer, bytes);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, std::size_t bytes,
                                                        unsigned /*flags*/)
{
    return enter(__func__, stream,
                 [&](Runtime &runtime, CudaStream &) { return checkManagedRange(runtime, pointer, bytes); });
}

WARPGLASS_EXPORTED cudaError_t cudaMemGetInfo(std::size_t *freeBytes, std::size_t *totalBytes)
{
    return enter(__func__, [&](Runtime &runtime) {
        std::ignore = give(freeBytes, runtime.memory.simulated().freeBytes()); // Either may be null.
        std::ignore = give(totalBytes, runtime.deviceInfo.totalMemory);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes,
                                                        const void *pointer)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(checkTarget(attributes));
        const auto [memory, offset] = runtime.memory.find(pointer);
        const bool isKnown = memory != nullptr && !memory->isFreed() && offset < memory->block.bytes;
        attributes->type = isKnown ? memoryTypeOf(memory->block.kind) : cudaMemoryTypeUnregistered;
        attributes->device = isKnown ? memory->block.device : cudaInvalidDeviceId;
        attributes->devicePointer = isKnown ? std::bit_cast<void *>(memory->address + offset) : nullptr;
        attributes->hostPointer =
            isKnown ? (memory->isOnHost() ? memory->data + offset : nullptr) : const_cast<void *>(pointer);
        return {};
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    return enter(__func__, [&](Runtime &runtime) {
        return sideInVariable(runtime, symbol, 0, 0).and_then([&](const TransferSide &side) {
            return give(pointer, const_cast<void *>(side.pointer));
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaGetSymbolSize(std::size_t *bytes, const void *symbol)
{
    return enter(__func__, [&](Runtime &runtime) {
        return sideInVariable(runtime, symbol, 0, 0).and_then([&](const TransferSide &side) {
            return give(bytes, runtime.memory.find(side.pointer).memory->block.bytes);
        });
    });
}

} // namespace warpglass::runtime
