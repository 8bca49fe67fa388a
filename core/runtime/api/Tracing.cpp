// What GpuTracer.cpp calls in a program that runs on a real GPU. Of the runtime, only the record is used
// then.

#include "core/base/Demangle.h"
#include "core/runtime/Entry.h"

namespace warpglass::runtime {
namespace {

CallKind callKindNamed(std::string_view word)
{
    auto kind = CallKind::Allocate;
    while (kindWord(kind) != word) {
        kind = static_cast<CallKind>(static_cast<int>(kind) + 1);
    }
    return kind;
}

std::string subjectOfTraced(CallKind kind, const HostCall &call)
{
    const std::string first = variableIn(call.argument(0));
    return kind == CallKind::Copy && !first.empty()
               ? fmt::format("{} → {}", variableIn(call.argument(1)), first)
               : first;
}

std::uint32_t rowOfTraced(Runtime &runtime, cudaStream_t stream)
{
    std::vector<std::string> &rows = runtime.recorder.record().timeline.streams;
    const auto [row, isNew] = runtime.traced.rows.try_emplace(stream, rows.size());
    if (isNew) {
        rows.push_back(stream == nullptr ? "Default stream"
                                         : fmt::format("Stream {}", ++runtime.createdStreams));
    }
    return row->second;
}

constexpr const char *simulatorHint = "The simulator can say why: `--device sim`.";

bool isKernelFault(cudaError_t code)
{
    return code == cudaErrorIllegalAddress || code == cudaErrorLaunchTimeout || code == cudaErrorAssert
           || (code >= cudaErrorHardwareStackError && code <= cudaErrorLaunchFailure);
}

} // namespace

WARPGLASS_EXPORTED void warpglassTraceKernel(const void *function, const char *symbol)
{
    const ApiCall call(__func__);
    const std::string name = demangled(symbol);
    const std::string_view afterType = std::string_view(name).substr(name.starts_with("void ") ? 5 : 0);
    call.runtime().traced.kernels[function] = afterType.substr(0, afterType.rfind('('));
    call.runtime().hostCalls.skipFunction(function);
}

WARPGLASS_EXPORTED double warpglassTraceTime()
{
    return ApiCall(__func__).runtime().recorder.now();
}

/// Adds a call that has just ended, and returns its place, or -1 if the timeline is full. `kind` is the word
/// of a CallKind. `stream` is null for what the host does, and `shape` is a launch's grid and block.
WARPGLASS_EXPORTED std::int64_t warpglassTraceCall(const char *kind, const char *function, double begin,
                                                   const cudaStream_t *stream, const void *kernel,
                                                   const dim3 *shape)
{
    const ApiCall call(function);
    Runtime &runtime = call.runtime();
    protocol::ProcessRecord &record = runtime.recorder.record();
    const HostCall &hostCall = runtime.call(shape != nullptr ? &runtime.traced.kernels[kernel] : nullptr);
    const std::uint32_t launch = shape != nullptr ? record.launchCount++ : 0;
    ProgramCall *shown = runtime.recorder.addCall(callKindNamed(kind), hostCall, begin);
    if (shown == nullptr) {
        return -1;
    }
    if (shape != nullptr) {
        shown->launch = {launch, {extentOf(shape[0]), extentOf(shape[1])}};
    } else {
        shown->subject = subjectOfTraced(shown->kind, hostCall);
    }
    shown->stream = stream != nullptr ? std::optional(rowOfTraced(runtime, *stream)) : std::nullopt;
    return std::ssize(record.timeline.calls) - 1;
}

/// `kernel` is null unless the call was a launch.
WARPGLASS_EXPORTED void warpglassTraceFailure(const char *function, cudaError_t code, const void *kernel)
{
    const ApiCall call(function);
    Runtime &runtime = call.runtime();
    if (code == cudaErrorCudartUnloading || runtime.traced.hasFaulted) {
        return;
    }
    const HostCall &hostCall = runtime.call(kernel != nullptr ? &runtime.traced.kernels[kernel] : nullptr);
    const std::string cause = fmt::format("CUDA says: {}.", errorText(runtime, code));
    if (isKernelFault(code)) {
        runtime.traced.hasFaulted = true;
        runtime.recorder.addFinding(
            {.location = hostCall.location,
             .message = fmt::format("A kernel that was launched before this call has faulted. {} {}", cause,
                                    simulatorHint),
             .hostLocation = hostCall.location});
    } else if (code == cudaErrorMemoryAllocation) {
        call.report({code, cause, {}, Blame::Circumstances}, errorName(runtime, code));
    } else {
        call.report({code, cause, simulatorHint}, errorName(runtime, code));
    }
}

/// The program has asked about an error.
WARPGLASS_EXPORTED void warpglassTraceQuestion(cudaError_t code)
{
    ApiCall(__func__).runtime().recorder.excuseError(code);
}

WARPGLASS_EXPORTED void warpglassTraceGpuTimes(std::int64_t place, double begin, double end)
{
    const ApiCall call(__func__);
    protocol::ProcessRecord &record = call.runtime().recorder.record();
    ProgramCall &shown = record.timeline.calls[place];
    shown.begin = begin;
    shown.end = end;
    record.outcome.milliseconds += shown.launch ? end - begin : 0;
}

} // namespace warpglass::runtime
