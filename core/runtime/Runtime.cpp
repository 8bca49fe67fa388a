#include "core/runtime/Runtime.h"

#include "core/hardware/GpuProfiles.h"
#include "core/sim/Simulator.h"

#include <cstdio>

namespace warpglass::runtime {
namespace {

/// The runtime's word that it could not go on. Warpglass reads the reason from the record.
constexpr int refusalStatus = 3;

} // namespace

Runtime::Runtime(protocol::RunSettings runSettings, std::filesystem::path fileStem)
    : settings(std::move(runSettings))
    , stem(std::move(fileStem))
    , deviceInfo(withProfile(sim::simulatorInfo(), settings.device))
    , costs(profileOf(settings.device).calibration)
    , devices(settings.deviceCount)
    , recorder(std::filesystem::path(stem).concat(program::recordExtension), settings.device.isSimulator())
    , hostCalls(settings)
    , memoryChecks(streams, recorder, hostCalls, settings.checks)
    , habits(recorder, streams.hostClock())
    , modules(memory, recorder, settings.mainSource)
    , launcher(*this)
    , graphs(*this)
{}

void Runtime::beginCall(const char *function, int threadsDevice)
{
    m_function = function;
    m_call = nullptr;
    m_device = threadsDevice;
    recorder.clock().pause();
    m_callBegin = recorder.now();
}

void Runtime::endCall()
{
    recorder.clock().resume();
}

const HostCall &Runtime::call(const std::string *kernelName)
{
    if (m_call == nullptr || kernelName != nullptr) {
        m_call = &hostCalls.current(m_function, kernelName);
    }
    return *m_call;
}

ApiResult<> Runtime::checkDevice(int ordinal) const
{
    if (ordinal < 0 || ordinal >= settings.deviceCount) {
        return fail({cudaErrorInvalidDevice, fmt::format("There is no GPU {}.", ordinal),
                     ordinal > 0 ? "`--gpus` simulates more than one." : "", Blame::Circumstances});
    }
    return {};
}

ApiResult<> Runtime::checkStickyError() const
{
    if (const cudaError_t sticky = devices[m_device].stickyError; sticky != cudaSuccess) {
        return fail({sticky, "A kernel has faulted.", {}, Blame::Reported});
    }
    return {};
}

ApiResult<RegisteredKernel *> Runtime::find(const void *function)
{
    RegisteredKernel *found = require(modules.kernel(function, m_device));
    if (found == nullptr) {
        return fail(cudaErrorInvalidResourceHandle, "The function is no kernel.",
                    "Give the name of a `__global__` function.");
    }
    return found;
}

std::uint32_t Runtime::dynamicSharedLimit(const RegisteredKernel &kernel) const
{
    const std::uint32_t unasked = deviceInfo.limits.sharedBytesPerBlock;
    return kernel.dynamicSharedLimit.value_or(unasked - std::min(unasked, kernel.info.sharedBytes));
}

ApiResult<> Runtime::submit(cudaStream_t handle, StreamOperation operation)
{
    const auto target = find(handle);
    WARPGLASS_TRY(target);
    if (CapturePoint &point = (*target)->capturePoint; point.capture) {
        WARPGLASS_TRY(point.capture->check());
        point.lastNodes = {point.capture->graph.add(std::move(operation), point.lastNodes)};
        return {};
    }
    if ((*target)->kind == StreamKind::Legacy) {
        WARPGLASS_TRY(graphs.forbidDuringCapture(cudaErrorStreamCaptureImplicit, [](const CudaStream &other) {
            return other.kind == StreamKind::Blocking;
        }));
    }
    recorder.clock().waitUntil(recorder.now() + costs[Cost::HostCall] / nanosecondsPerMillisecond);
    perform(operation, **target);
    return {};
}

void Runtime::perform(const StreamOperation &operation, CudaStream &stream)
{
    if (!operation.perform || devices[stream.device].pendingFault != cudaSuccess || halt.stop_requested()) {
        return;
    }
    streams.beginWork(stream);
    const double ready = std::max(recorder.now(), stream.clock.endTime);
    OperationContext context{stream, *operation.call};
    operation.perform(context);
    const double begin = schedule(context.time, ready, stream);
    ProgramCall *shown = recorder.addCall(operation.kind, *operation.call, begin);
    if (shown != nullptr) {
        shown->end = stream.clock.endTime;
        shown->stream = rowOf(stream);
        shown->launch = context.launch;
        shown->subject += operation.subject;
        shown->reads.assign(context.hostReads ? 1 : 0, context.hostReads.value_or(MemorySpan()));
        shown->writes.assign(context.hostWrites ? 1 : 0, context.hostWrites.value_or(MemorySpan()));
    }
    memoryChecks.commit(stream, *operation.call, shown);
}

double Runtime::schedule(const WorkTime &work, double ready, CudaStream &stream)
{
    double &engineFree = devices[stream.device].enginesFree[static_cast<std::size_t>(work.engine)];
    const double begin = work.engine != Engine::None ? std::max(ready, engineFree) : ready;
    engineFree = begin + work.busy;
    stream.clock.endTime = std::max(stream.clock.endTime, begin + work.duration);
    if (work.holdsHost) {
        recorder.clock().waitUntil(stream.clock.endTime);
    }
    return begin;
}

ApiResult<> Runtime::waitFor(const VectorClock &clock, bool showsOutput)
{
    streams.joinHost(clock);
    recorder.clock().waitUntil(clock.endTime);
    std::vector<ProgramCall> &calls = recorder.record().timeline.calls;
    if (!calls.empty() && calls.back().kind == CallKind::Wait && !calls.back().stream
        && calls.back().begin == m_callBegin) {
        calls.back().end = recorder.now();
    }
    memoryChecks.guard().releaseFinished();
    if (showsOutput) {
        showFinishedOutput();
    }
    devices[m_device].stickyError = devices[m_device].pendingFault;
    return checkStickyError();
}

ApiResult<> Runtime::waitForStream(cudaStream_t handle, bool showsOutput)
{
    const auto waited = find(handle);
    WARPGLASS_TRY(waited);
    if ((*waited)->capturePoint.capture) {
        return graphs.forbidDuringCapture(cudaErrorStreamCaptureUnsupported,
                                          [&](const CudaStream &other) { return &other == *waited; });
    }
    return waitFor(streams.clockOf(**waited), showsOutput);
}

ApiResult<> Runtime::waitForDevice()
{
    const auto isOfDevice = [this](const CudaStream &other) { return other.device == m_device; };
    WARPGLASS_TRY(graphs.forbidDuringCapture(cudaErrorStreamCaptureUnsupported, isOfDevice));
    return waitFor(streams.clockOfDevice(m_device));
}

ProgramCall *Runtime::showCall(CallKind kind, std::optional<std::size_t> argument)
{
    if (!recorder.hasRoomForCalls()) {
        ++recorder.record().timeline.callCount;
        return nullptr;
    }
    ProgramCall *shown = recorder.addCall(kind, call(), m_callBegin);
    shown->subject = argument ? variableIn(call().argument(*argument)) : "";
    return shown;
}

void Runtime::showInStream(CallKind kind, CudaStream &stream, std::size_t argument)
{
    if (ProgramCall *shown = showCall(kind, argument)) {
        shown->stream = rowOf(stream);
        shown->begin = std::max(shown->begin, stream.clock.endTime);
        shown->end = shown->begin;
    }
}

std::uint32_t Runtime::rowOf(CudaStream &stream)
{
    std::vector<std::string> &rows = recorder.record().timeline.streams;
    if (!stream.row) {
        stream.row = rows.size();
        rows.push_back(stream.name);
    }
    return *stream.row;
}

/// A GPU also shows what has been printed whenever it starts a launch, so a long run of launches loses
/// nothing.
void Runtime::printLater(std::string text, const OperationContext &context)
{
    constexpr std::size_t mostPendingBytes = 1 << 20;
    if (text.empty()) {
        return;
    }
    habits.collected();
    for (; m_pendingOutputBytes > mostPendingBytes; m_pendingOutput.pop_front()) {
        const std::string &oldest = m_pendingOutput.front().text;
        std::fwrite(oldest.data(), 1, oldest.size(), stdout);
        m_pendingOutputBytes -= oldest.size();
    }
    m_pendingOutputBytes += text.size();
    m_pendingOutput.push_back({context.stream.epoch(), &context.call, std::move(text)});
}

void Runtime::showFinishedOutput()
{
    std::erase_if(m_pendingOutput, [this](const PendingOutput &output) {
        if (!streams.hostClock().covers(output.epoch)) {
            return false;
        }
        std::fwrite(output.text.data(), 1, output.text.size(), stdout);
        m_pendingOutputBytes -= output.text.size();
        return true;
    });
}

ApiResult<TrackedMemory *> Runtime::allocate(MemoryKind kind, std::size_t bytes)
{
    const HostCall &origin = call();
    auto allocated =
        memory.allocate({variableIn(origin.argument(0)), kind, bytes, m_device, origin.location});
    WARPGLASS_TRY(allocated);
    showAllocation(**allocated);
    return allocated;
}

void Runtime::showAllocation(TrackedMemory &allocated)
{
    allocated.id = recorder.addBlock(allocated.block);
    if (ProgramCall *shown = showCall(CallKind::Allocate, 0)) {
        shown->writes.push_back({allocated.id, 0, allocated.block.bytes});
    }
}

void Runtime::release(TrackedMemory &freed)
{
    if (ProgramCall *shown = showCall(CallKind::Free)) {
        shown->subject = freed.block.name;
        shown->writes.push_back({freed.id, 0, freed.block.bytes});
    }
    memoryChecks.guard().forget(freed);
    if (!freed.isInArena) {
        launcher.forget(freed);
    }
    memory.release(freed, call());
}

void Runtime::refuse(Error error)
{
    if (const SourceLocation line = hostCalls.currentLine()) {
        error.cause += fmt::format(" The program was at {}.", toText(line));
    }
    recorder.record().refusal = std::move(error);
    save(true);
    std::fflush(nullptr);
    std::_Exit(refusalStatus);
}

void Runtime::refuseUse(std::string_view use)
{
    refuse({ErrorCode::Unsupported, fmt::format("The program {}, which the simulator lacks.", use),
            "Run it on a GPU, with --device."});
}

/// Without its record, Warpglass would take the program for one in which nothing was found.
void Runtime::save(bool withTimeline)
{
    if (const Result<> saved = recorder.save(launcher.sampledNotes(), withTimeline); !saved) {
        fmt::print(stderr, "warpglass: {}\n", saved.error().message());
        std::fflush(nullptr);
        std::_Exit(refusalStatus);
    }
}

void Runtime::conclude()
{
    for (const PendingOutput &output : m_pendingOutput) {
        recorder.addNote(hostFinding(
            FindingKind::Uncollected, output.launch->location, {},
            fmt::format("What {} printed was never shown, since the program ended without waiting for it. "
                        "Call `cudaDeviceSynchronize()` before the end.",
                        output.launch->kernel)));
    }
    if (settings.checks && !recorder.hasFindings()) {
        habits.conclude(memory);
    }
    save(true);
}

} // namespace warpglass::runtime
