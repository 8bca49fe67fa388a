#include "core/runtime/Entry.h"

#include "core/base/Multiples.h"
#include "core/base/Text.h"
#include "core/platform/DynamicLibrary.h"
#include "core/platform/program/WatchedProcess.h"
#include "core/runtime/checks/HostFaults.h"

#include <cstdio>

namespace warpglass::runtime {
namespace {

using namespace std::chrono_literals;

/// These two are read in signal handlers and in the C library's functions, where nothing may be constructed.
thread_local bool isInRuntime = false;
thread_local const char *runningFunction = "";

/// Marks the calling thread as inside or outside the runtime.
class InsideScope
{
public:
    explicit InsideScope(bool isInside)
        : m_wasInside(std::exchange(isInRuntime, isInside))
    {}
    InsideScope(const InsideScope &) = delete;
    ~InsideScope() { isInRuntime = m_wasInside; }

private:
    bool m_wasInside;
};

/// The runtime with its lock, and its answers to signals. It is never destroyed, since a program may call
/// CUDA until its very end.
class RuntimeHost : public platform::SignalListener
{
public:
    RuntimeHost(protocol::RunSettings settings, const std::filesystem::path &stem)
        : runtime(std::move(settings), stem)
        , m_stackFile(stem.string() + program::stackExtension)
    {}

    platform::FaultAction accessFaulted(const platform::AccessFault &fault) override
    {
        const bool isOwn = isInRuntime;
        const InsideScope inside(true);
        const std::scoped_lock lock(mutex);
        const auto [memory, offset] = runtime.memory.find(fault.address);
        if (memory == nullptr || memory->isFreed() || !memory->isOnHost()
            || offset >= roundUpTo(memory->block.bytes, platform::pageBytes())) {
            return platform::FaultAction::Crash;
        }
        if (isOwn) {
            runtime.memoryChecks.guard().lift(*memory);
            return platform::FaultAction::Retry;
        }
        const platform::FaultAction action =
            runtime.memoryChecks.guard().handleFault(*memory, offset, fault.isWrite);
        saveIfDue();
        return action;
    }

    void stepped() override
    {
        const InsideScope inside(true);
        const std::scoped_lock lock(mutex);
        runtime.memoryChecks.guard().finishStep();
    }

    void crashing(platform::ExitCode cause, const platform::AccessFault *fault) override
    {
        const bool isOwn = std::exchange(isInRuntime, true);
        if (platform::processId() != m_processId) {
            return;
        }
        platform::saveFatalStack(m_stackFile.c_str(), cause);
        if (!mutex.try_lock_for(1s)) {
            return;
        }
        std::optional<Finding> finding =
            fault != nullptr ? explainHostFault(*fault, runtime.memory) : std::nullopt;
        if (fault != nullptr && !finding && isOwn && contains(runningFunction, "Memcpy")) {
            finding = {
                .kind = FindingKind::ApiError,
                .message = fmt::format(
                    "{} crashes in the host's memory. Is the host's pointer set, and has it as many bytes as "
                    "the copy?",
                    runningFunction)};
        }
        if (finding) {
            finding->location = runtime.hostCalls.currentLine();
            finding->hostLocation = finding->location;
            runtime.recorder.addFinding(std::move(*finding));
            runtime.recorder.record().hasExplainedCrash = true;
        }
        runtime.save(true);
    }

    /// A call that is running ends the process itself, once the simulator has halted.
    bool interrupted() override
    {
        runtime.halt.request_stop();
        return activeCalls != 0;
    }

    void saveIfDue()
    {
        if (runtime.halt.stop_requested() && activeCalls <= 1) {
            runtime.recorder.record().interruptedCall = runtime.hostCalls.currentLine();
            std::fflush(stdout);
            platform::endAsInterrupted();
        }
        if (runtime.recorder.isUnsaved()) {
            runtime.save(false);
        }
    }

    /// A child of `fork` has this too, but no record of its own.
    void exiting()
    {
        const InsideScope inside(true);
        const std::unique_lock lock(mutex, 1s);
        if (lock && platform::processId() == m_processId) {
            runtime.conclude();
        }
    }

    Runtime runtime;
    std::recursive_timed_mutex mutex;
    std::atomic<int> activeCalls = 0;

private:
    std::string m_stackFile;
    int m_processId = platform::processId();
};

std::atomic<RuntimeHost *> startedHost = nullptr;

RuntimeHost *startHost()
{
    const auto folder = program::RunFolder::ofEnvironment();
    auto settings = program::load<protocol::RunSettings>(folder.settingsFile());
    if (!settings) {
        fmt::print(stderr, "warpglass: This CUDA runtime works only under `warpglass exec`. {}\n",
                   settings.error().message());
        std::_Exit(EXIT_FAILURE);
    }
    platform::endWithParent(settings->parentId);
    startedHost = new RuntimeHost(std::move(*settings), folder.newStem());
    platform::listenToSignals(*startedHost);
    std::atexit([] { startedHost.load()->exiting(); });
    return startedHost;
}

RuntimeHost &runtimeHost()
{
    const InsideScope inside(true);
    static RuntimeHost *const host = startHost();
    return *host;
}

const char *askNvidia(const Runtime &runtime, const char *function, cudaError_t code)
{
    const char *(*ask)(cudaError_t) = nullptr;
    const auto library =
        platform::DynamicLibrary::open(runtime.settings.toolkit.cudart, ErrorCode::NoCompiler);
    return library && library->resolve(function, ask) ? ask(code) : "unrecognized error code";
}

} // namespace

HostThread &hostThread()
{
    // Destructors of static objects may call CUDA after those of the thread's own objects have run.
    static_assert(std::is_trivially_destructible_v<HostThread>);
    thread_local HostThread thread;
    return thread;
}

ApiCall::ApiCall(const char *function)
    : m_runtime(runtimeHost().runtime)
    , m_wasInRuntime(std::exchange(isInRuntime, true))
{
    RuntimeHost &host = *startedHost;
    host.mutex.lock();
    ++host.activeCalls;
    runningFunction = function;
    m_runtime.beginCall(function, hostThread().device);
}

ApiCall::~ApiCall()
{
    RuntimeHost &host = *startedHost;
    host.saveIfDue();
    m_runtime.endCall();
    --host.activeCalls;
    host.mutex.unlock();
    isInRuntime = m_wasInRuntime;
}

cudaError_t ApiCall::conclude(const ApiResult<> &result) const
{
    if (result) {
        return cudaSuccess;
    }
    hostThread().lastError = result.error().code;
    report(result.error(), errorName(m_runtime, result.error().code));
    return result.error().code;
}

void ApiCall::report(const ApiFailure &failure, std::string_view codeName) const
{
    if (failure.blame == Blame::Reported) {
        return;
    }
    const HostCall &call = m_runtime.call();
    const std::string reason = Error{.cause = failure.cause, .hint = failure.hint}.message();
    Finding finding = hostFinding(FindingKind::ApiError, call.location, failure.buffer,
                                  fmt::format("{} fails with {}. {}", call.subject(), codeName, reason));
    if (failure.blame == Blame::Circumstances || call.text.isTested) {
        m_runtime.recorder.addNote(std::move(finding));
    } else {
        m_runtime.recorder.addError(failure.code, std::move(finding));
    }
}

StreamOperation callbackOperation(Runtime &runtime, std::function<void()> function)
{
    const auto perform = [&runtime, function = std::move(function)](OperationContext &context) {
        std::ignore = runtime.waitFor(context.stream.observe()); // No operation runs after a fault.
        const InsideScope outside(false);
        RuntimeHost &host = *startedHost;
        --host.activeCalls;
        function();
        ++host.activeCalls;
    };
    return {.kind = CallKind::Callback, .call = &runtime.call(), .perform = perform};
}

const char *errorName(const Runtime &runtime, cudaError_t code)
{
    return askNvidia(runtime, "cudaGetErrorName", code);
}

const char *errorText(const Runtime &runtime, cudaError_t code)
{
    return askNvidia(runtime, "cudaGetErrorString", code);
}

/// The stand-in library calls these three.
WARPGLASS_EXPORTED void warpglassRefuse(const char *function)
{
    ApiCall(function).runtime().refuseUse(fmt::format("calls {}", function));
}

WARPGLASS_EXPORTED void warpglassTouch(const void *address, std::size_t bytes, bool isWrite)
{
    RuntimeHost *host = startedHost;
    if (host == nullptr || isInRuntime || !host->runtime.memoryChecks.guard().isGuarding()) {
        return;
    }
    const ApiCall call("");
    const auto [memory, offset] = host->runtime.memory.find(address);
    if (memory != nullptr && offset < memory->block.bytes) {
        host->runtime.memoryChecks.guard().checkAndLift(
            *memory, {offset, offset + std::min(bytes, memory->block.bytes - offset)}, isWrite);
    }
}

WARPGLASS_EXPORTED void warpglassReadClock()
{
    RuntimeHost *host = startedHost;
    if (host == nullptr || isInRuntime || !host->runtime.settings.checks
        || !host->runtime.habits.mindsClock()) {
        return;
    }
    if (const std::unique_lock lock(host->mutex, std::try_to_lock); lock) {
        const ApiCall call("");
        host->runtime.habits.readClock(host->runtime.hostCalls);
    }
}

} // namespace warpglass::runtime
