// Streams, events and callbacks. All work has run by the time that anyone asks, so nothing is ever "not
// ready".

#include "core/base/Containers.h"
#include "core/runtime/Entry.h"

namespace warpglass::runtime {
namespace {

ApiResult<> createStream(Runtime &runtime, cudaStream_t *handle, unsigned flags, int priority)
{
    if (flags > cudaStreamNonBlocking) {
        return fail(cudaErrorInvalidValue,
                    "The flags are neither `cudaStreamDefault` nor `cudaStreamNonBlocking`.");
    }
    WARPGLASS_TRY(give(handle, nullptr));
    const std::string variable = variableIn(runtime.call().argument(0));
    const std::string name =
        fmt::format("Stream {}{}", ++runtime.createdStreams, variable.empty() ? "" : ": " + variable);
    *handle = runtime.streams.create(flags == cudaStreamNonBlocking ? StreamKind::NonBlocking
                                                                    : StreamKind::Blocking,
                                     runtime.device(), name);
    (*runtime.find(*handle))->priority = std::clamp(priority, greatestPriority, 0);
    return {};
}

void recordEvent(Runtime &runtime, CudaEvent &event, CudaStream &stream)
{
    event.capturePoint = stream.capturePoint;
    if (!stream.capturePoint.capture) {
        event.clock = runtime.streams.clockOf(stream);
        event.time = std::max(runtime.recorder.now(), event.clock.endTime);
        runtime.showInStream(CallKind::Event, stream, 0);
    }
}

/// An event that a capture has recorded only joins that capture's streams. It never happens.
ApiResult<> checkUncaptured(const CudaEvent &event)
{
    StreamCapture *capture = event.capturePoint.capture.get();
    if (capture == nullptr) {
        return {};
    }
    capture->isInvalidated = true;
    return fail(capture->origin != nullptr ? cudaErrorCapturedEvent : cudaErrorInvalidValue,
                "The event was last recorded in a stream that was being captured.",
                "Record it outside the capture, before or after `cudaGraphLaunch`.");
}

ApiResult<> waitForEventInStream(Runtime &runtime, CudaStream &stream, const CudaEvent &event)
{
    const auto &[capture, lastNodes] = event.capturePoint;
    if (!capture || capture->origin == nullptr) {
        WARPGLASS_TRY(checkUncaptured(event));
        stream.clock.join(event.clock);
        runtime.showInStream(CallKind::Wait, stream, 1);
        return {};
    }
    if (stream.capturePoint.capture && stream.capturePoint.capture != capture) {
        return fail(cudaErrorStreamCaptureMerge, "The stream and the event belong to two captures.");
    }
    stream.capturePoint.capture = capture;
    appendTo(stream.capturePoint.lastNodes, lastNodes);
    return {};
}

ApiResult<double> timeOf(Runtime &runtime, cudaEvent_t handle)
{
    const auto event = runtime.find(handle);
    WARPGLASS_TRY(event);
    WARPGLASS_TRY(checkUncaptured(**event));
    if (!(*event)->hasTiming || !(*event)->time) {
        return fail(cudaErrorInvalidResourceHandle, (*event)->hasTiming
                                                        ? "An event was never recorded."
                                                        : "An event was made without timing.");
    }
    return *(*event)->time;
}

/// A GPU has the time only once the event has happened, and else fails with cudaErrorNotReady.
void noteUnwaitedEvent(Runtime &runtime, const CudaEvent &event)
{
    if (!runtime.streams.hostClock().covers(event.clock) && runtime.settings.checks) {
        runtime.recorder.addNote(
            hostFinding(FindingKind::HostTimer, runtime.call().location, {},
                        "The host has not waited for the second event, so on a GPU this may fail with "
                        "cudaErrorNotReady. Call `cudaEventSynchronize` first."));
    }
}

} // namespace

WARPGLASS_EXPORTED cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return enter(__func__, [&](Runtime &runtime) { return createStream(runtime, stream, 0, 0); });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return enter(__func__, [&](Runtime &runtime) { return createStream(runtime, stream, flags, 0); });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags,
                                                            int priority)
{
    return enter(__func__, [&](Runtime &runtime) { return createStream(runtime, stream, flags, priority); });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    return enter(__func__, handle, [&](Runtime &runtime, const CudaStream &stream) {
        runtime.graphs.releaseCapture(stream);
        return runtime.streams.destroy(handle);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    return enter(__func__, handle, [&](Runtime &, const CudaStream &stream) {
        return give(flags, stream.kind == StreamKind::NonBlocking);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
    return enter(__func__, handle,
                 [&](Runtime &, const CudaStream &stream) { return give(priority, stream.priority); });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamGetDevice(cudaStream_t handle, int *device)
{
    return enter(__func__, handle,
                 [&](Runtime &, const CudaStream &stream) { return give(device, stream.device); });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return enter(__func__, [&](Runtime &runtime) {
        runtime.showCall(CallKind::Wait, 0);
        return runtime.waitForStream(stream);
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return enter(__func__, [&](Runtime &runtime) { return runtime.waitForStream(stream, false); });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamWaitEvent(cudaStream_t streamHandle, cudaEvent_t handle,
                                                   unsigned /*flags*/)
{
    return enter(__func__, streamHandle, [&](Runtime &runtime, CudaStream &stream) {
        return runtime.find(handle).and_then(
            [&](const CudaEvent *event) { return waitForEventInStream(runtime, stream, *event); });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(checkGiven(function, "The function"));
        return runtime.submit(stream, callbackOperation(runtime, [=] { function(data); }));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                                     void (*function)(cudaStream_t, cudaError_t, void *),
                                                     void *data, unsigned /*flags*/)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        WARPGLASS_TRY(checkGiven(function, "The function"));
        return runtime.submit(stream,
                              callbackOperation(runtime, [=] { function(stream, cudaSuccess, data); }));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return enter(__func__, [&](Runtime &runtime) {
        return give(event, runtime.streams.events.add({(flags & cudaEventDisableTiming) == 0}));
    });
}

WARPGLASS_EXPORTED cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, 0);
}

WARPGLASS_EXPORTED cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return enter(__func__, [&](Runtime &runtime) { return runtime.streams.events.remove(event); });
}

WARPGLASS_EXPORTED cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t streamHandle)
{
    return enter(__func__, handle, [&](Runtime &runtime, CudaEvent &event) {
        return runtime.find(streamHandle).map([&](CudaStream *stream) {
            recordEvent(runtime, event, *stream);
        });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaEventSynchronize(cudaEvent_t handle)
{
    return enter(__func__, handle, [&](Runtime &runtime, const CudaEvent &event) {
        runtime.showCall(CallKind::Wait, 0);
        return checkUncaptured(event).and_then([&] { return runtime.waitFor(event.clock); });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaEventQuery(cudaEvent_t handle)
{
    return enter(__func__, handle, [&](Runtime &runtime, const CudaEvent &event) {
        return checkUncaptured(event).and_then([&] { return runtime.waitFor(event.clock, false); });
    });
}

WARPGLASS_EXPORTED cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    return enter(__func__, [&](Runtime &runtime) -> ApiResult<> {
        const auto startTime = timeOf(runtime, start);
        WARPGLASS_TRY(startTime);
        const auto endTime = timeOf(runtime, end);
        WARPGLASS_TRY(endTime);
        noteUnwaitedEvent(runtime, **runtime.find(end));
        runtime.recorder.record().readsEventTimes = true;
        return give(milliseconds, *endTime - *startTime);
    });
}

} // namespace warpglass::runtime
