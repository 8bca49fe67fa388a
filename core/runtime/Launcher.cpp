#include "core/runtime/Launcher.h"

#include "core/base/Wording.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/LaunchCheck.h"
#include "core/hardware/Occupancy.h"
#include "core/model/DebugFindings.h"
#include "core/runtime/LaunchArguments.h"
#include "core/runtime/Runtime.h"

#include <ranges>

namespace warpglass::runtime {
namespace {

JobOutcome jobOutcomeOf(LaunchOutcome outcome)
{
    return {.end = outcome.end,
            .milliseconds = outcome.milliseconds,
            .output = std::move(outcome.output),
            .outputCut = outcome.outputCut,
            .findings = std::move(outcome.findings),
            .running = std::move(outcome.running)};
}

cudaError_t errorOfFault(FindingKind kind)
{
    switch (kind) {
    case FindingKind::OutOfBounds:
    case FindingKind::WrongMemory:
        return cudaErrorIllegalAddress;
    case FindingKind::Misaligned:
        return cudaErrorMisalignedAddress;
    case FindingKind::Assert:
        return cudaErrorAssert;
    default:
        return cudaErrorLaunchFailure;
    }
}

bool hasFinding(const JobOutcome &outcome, FindingKind kind)
{
    return std::ranges::count(outcome.findings, kind, &Finding::kind) != 0;
}

/// Thrust's and CUB's kernels pass data between blocks in ways that the memory model does not promise, and
/// that NVIDIA makes work. Only a plain one with code of the user's in it, such as that of `for_each`, is
/// held to the rules.
bool isLibrarysOwn(const RegisteredKernel &kernel, const sim::Kernel &decoded)
{
    const bool isLibrarys = kernel.info.name.starts_with("cub::") || kernel.info.name.starts_with("thrust::");
    const auto isUsers = [](const sim::OpOrigin &origin) { return origin.line != ptx::LineId::None; };
    return isLibrarys && (decoded.communicates || std::ranges::none_of(decoded.origins, isUsers));
}

/// All that can be said of such a kernel without following its values.
void addUnsetInputs(std::span<TrackedMemory *const> touched, LaunchId id, std::vector<Finding> &findings)
{
    for (TrackedMemory *memory : touched) {
        if (memory->writes.isEmpty() && !memory->isOnHost()
            && !memory->written.containsAny(0, memory->block.bytes)) {
            findings.push_back(
                {.kind = FindingKind::Uninitialized,
                 .launch = id,
                 .buffer = memory->label(),
                 .message = fmt::format("A library's kernel reads {}, which nothing has written.",
                                        memory->block.title())});
        }
    }
}

/// The hint is given only where the two would fit the other way round.
std::string hintForShape(const LaunchRequest &request, const KernelInfo &kernel, const DeviceInfo &device,
                         const std::string &general)
{
    if (request.grid.volume() == 0 && request.block.volume() != 0) {
        return "Does a division round down? `(n + block - 1) / block` rounds up.";
    }
    const bool looksSwapped = request.block.volume() > device.limits.threadsPerBlock
                              && request.grid.volume() % device.warpSize == 0
                              && checkLaunch({request.block, request.grid}, kernel, device);
    return looksSwapped ? "Are the grid and the block swapped? The number of blocks comes first." : general;
}

ApiResult<> checkClusters(const RegisteredKernel &kernel, const LaunchRequest &request,
                          const DeviceInfo &device)
{
    const std::optional<Dim3> cluster = request.cluster ? request.cluster : kernel.requiredCluster;
    if (!cluster) {
        return {};
    }
    if (device.computeCapability.major < 9) {
        return fail(cudaErrorInvalidClusterSize, fmt::format("{} has no clusters.", device.name),
                    "They need compute capability 9.0.");
    }
    if (kernel.requiredCluster.value_or(*cluster) != *cluster) {
        return fail(cudaErrorInvalidClusterSize,
                    fmt::format("It asks for clusters of {}, but the kernel has `__cluster_dims__` of {}.",
                                toText(*cluster), toText(*kernel.requiredCluster)));
    }
    WARPGLASS_TRY(withCode(cudaErrorInvalidClusterSize, sim::ClusterGrid{request.grid, *cluster}.check()));
    if (cluster->volume() > sim::limits::portableClusterBlocks && !kernel.allowsLargeClusters) {
        return fail(cudaErrorInvalidClusterSize,
                    fmt::format("A cluster has more than {} blocks.", sim::limits::portableClusterBlocks),
                    "Opt in to that with `cudaFuncAttributeNonPortableClusterSizeAllowed`.");
    }
    return {};
}

} // namespace

Launcher::Launcher(Runtime &runtime)
    : m_runtime(runtime)
    , m_snapshots(runtime.settings, runtime.stem, runtime.memory, runtime.recorder)
    , m_debugPass(runtime.memory, runtime.memoryChecks.guard(), runtime.settings.samples)
    , m_times(profileOf(runtime.settings.device), runtime.memory, runtime.memoryChecks.guard())
    , m_accesses(runtime.memory, runtime.memoryChecks, m_findings)
    , m_observers(
          std::to_array<sim::Observer *>({&m_findings, &m_accesses, &m_races, &m_formats, &m_deviceCalls}))
{}

ApiResult<> Launcher::checkShape(const RegisteredKernel &kernel, const LaunchRequest &request) const
{
    const DeviceInfo &device = m_runtime.deviceInfo;
    const LaunchShape shape{request.grid, request.block};
    if (const Result<> fits = checkLaunch(shape, kernel.info, device); !fits) {
        const bool fitsDevice = checkLaunch(shape, {}, device).has_value();
        const bool lacksRegisters =
            fitsDevice
            && shape.block.volume() <= kernel.info.maxThreadsPerBlock.value_or(device.limits.threadsPerBlock);
        const bool hasOwnCode = !fitsDevice && m_runtime.settings.toolkit.version.major < 13;
        const cudaError_t code = hasOwnCode ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
        return fail(lacksRegisters ? cudaErrorLaunchOutOfResources : code, fits.error().cause,
                    hintForShape(request, kernel.info, device, fits.error().hint));
    }
    const std::uint32_t limit = m_runtime.dynamicSharedLimit(kernel);
    if (request.sharedBytes > limit) {
        const bool couldOptIn =
            request.sharedBytes <= device.limits.sharedBytesPerBlockOptIn - kernel.info.sharedBytes;
        return fail(cudaErrorInvalidValue,
                    fmt::format("A block asks for {} of dynamic shared memory, but this kernel may have {}.",
                                countText(request.sharedBytes, "byte"), groupedText(limit)),
                    couldOptIn ? "Opt in to more with `cudaFuncSetAttribute` and "
                                 "`cudaFuncAttributeMaxDynamicSharedMemorySize`."
                               : "Ask for less.");
    }
    const LaunchShape whole{request.grid, request.block, static_cast<std::uint32_t>(request.sharedBytes)};
    const std::uint64_t resident =
        request.isCooperative ? residentBlocksOf(kernel.info, whole, device) * device.multiprocessors : 0;
    if (request.isCooperative && request.grid.volume() > resident) {
        return fail(cudaErrorCooperativeLaunchTooLarge,
                    fmt::format("A cooperative launch needs all its {} at once, but only {} fit.",
                                countText(request.grid.volume(), "block"), groupedText(resident)),
                    "Use a smaller grid, and let each thread loop over the data.");
    }
    return {};
}

ApiResult<StreamOperation> Launcher::prepare(const LaunchRequest &request)
{
    const auto found = m_runtime.find(request.function);
    WARPGLASS_TRY(found);
    const RegisteredKernel &kernel = **found;
    const HostCall &hostCall = m_runtime.call(&kernel.info.name);
    WARPGLASS_TRY(checkShape(kernel, request));
    WARPGLASS_TRY(checkClusters(kernel, request, m_runtime.deviceInfo));
    if (request.arguments == nullptr && !kernel.parameterBytes.empty()) {
        return fail(cudaErrorInvalidValue, "The kernel takes arguments, but gets none.");
    }
    KernelCall call{.symbol = kernel.symbol,
                    .shape = {request.grid, request.block, static_cast<std::uint32_t>(request.sharedBytes)},
                    .cooperative = request.isCooperative,
                    .device = m_runtime.settings.device,
                    .cluster = request.cluster};
    const auto &limits = m_runtime.devices[m_runtime.device()].limits;
    if (const auto pending = limits.find(cudaLimitDevRuntimePendingLaunchCount); pending != limits.end()) {
        call.maxPendingLaunches = std::min<std::size_t>(pending->second, sim::limits::queuedLaunches);
    }
    call.arguments.reserve(kernel.parameterBytes.size());
    for (const std::size_t bytes : kernel.parameterBytes) {
        const auto *start = static_cast<const std::byte *>(request.arguments[call.arguments.size()]);
        call.arguments.emplace_back(start, start + bytes);
    }
    return StreamOperation{.kind = CallKind::Launch,
                           .call = &hostCall,
                           .perform = [this, &kernel, call = std::move(call)](OperationContext &context) {
                               run(kernel, call, context);
                           }};
}

void Launcher::run(const RegisteredKernel &kernel, KernelCall call, OperationContext &context)
{
    const int device = context.stream.device;
    LaunchLine &line =
        m_lines.try_emplace(&context.call, LaunchLine{static_cast<std::uint32_t>(m_lines.size())})
            .first->second;
    call.id = {line.index, line.rounds++};
    const LaunchId id{m_runtime.recorder.record().launchCount++, call.id.round};
    context.launch = {id.index, call.shape};

    if (m_runtime.settings.skipsLaunches) {
        return;
    }
    const LaunchArguments arguments(kernel, call, context.call, m_runtime.memory, m_runtime.modules);
    const LoadedBinary &binary = *m_runtime.require(m_runtime.modules.load(*kernel.binary, device));
    if (m_snapshots.wants(id.index)) {
        const auto lift = [this](TrackedMemory &memory) { m_runtime.memoryChecks.guard().lift(memory); };
        m_runtime.require(m_snapshots.take(id.index, kernel, binary, call, lift));
    }
    const std::optional<WorkTime> time = m_times.timeOf(*binary.optimised, call, m_runtime.haltToken());
    context.time = time.value_or(WorkTime());
    JobOutcome outcome = m_runtime.settings.checks ? runChecked(kernel, call, line, device)
                                                   : runPlain(kernel, call, line, device);
    line.lastMilliseconds = outcome.milliseconds;
    if (!time && outcome.end == LaunchEnd::Finished) {
        noteUnestimated(context);
    }
    report(std::move(outcome), id, arguments, context);
}

void Launcher::noteUnestimated(const OperationContext &context)
{
    m_runtime.recorder.addNote(hostFinding(
        FindingKind::HostTimer, context.call.location, {},
        fmt::format(
            "A block of {} takes too long to estimate, so events and the timeline give this launch no time.",
            context.call.kernel)));
}

/// Starting host threads takes longer than a small launch.
JobOutcome Launcher::runPlain(const RegisteredKernel &kernel, KernelCall &call, const LaunchLine &line,
                              int device)
{
    constexpr double shortLaunch = 0.2;
    call.hostThreads = call.id.round != 0 && line.lastMilliseconds < shortLaunch ? 1 : 0;
    return jobOutcomeOf(
        m_runtime.require(kernel.binary->devices[device].optimised->launch(call, m_runtime.haltToken())));
}

JobOutcome Launcher::runChecked(const RegisteredKernel &kernel, const KernelCall &call, LaunchLine &line,
                                int device)
{
    const std::stop_token halt = m_runtime.haltToken();
    sim::LoadedModule &module = *kernel.binary->devices[device].optimised;
    const sim::Kernel &decoded = *m_runtime.require(module.kernel(call.symbol, m_observers.subscriptions()));

    m_accesses.setReachableDevices(m_runtime.devices[device].peers | 1U << device);
    if (call.id.round == 0) {
        line.isLibrarysOwn = isLibrarysOwn(kernel, decoded);
    }
    if (line.isLibrarysOwn) {
        const sim::ObserverList observers(std::to_array<sim::Observer *>({&m_findings, &m_accesses}));
        JobOutcome outcome = jobOutcomeOf(m_runtime.require(module.launch(decoded, call, halt, observers)));
        m_findings.writeNewTo(outcome);
        addUnsetInputs(m_runtime.memoryChecks.touched(), call.id, outcome.findings);
        return outcome;
    }
    return runWithDebugBuild(kernel, decoded, call, line, device);
}

JobOutcome Launcher::runWithDebugBuild(const RegisteredKernel &kernel, const sim::Kernel &decoded,
                                       const KernelCall &call, LaunchLine &line, int device)
{
    const std::stop_token halt = m_runtime.haltToken();
    sim::LoadedModule &module = *kernel.binary->devices[device].optimised;
    const bool wasSampled = line.coverage.isSampled();
    std::optional<Result<JobResult>> debugRun;
    if (const std::uint64_t allowance = m_debugPass.allowanceFor(line.coverage)) {
        const bool hasWarnings = !kernel.compilation().diagnostics.empty();
        debugRun =
            m_runtime.modules.debugBuildOf(*kernel.binary, device)
                .and_then([&](sim::LoadedModule *debugBuild) {
                    return m_debugPass.run(*debugBuild, call, allowance, hasWarnings, line.coverage, halt);
                });
    }
    if (line.coverage.isSampled() != wasSampled) {
        m_runtime.recorder.markUnsaved();
    }

    JobOutcome outcome = jobOutcomeOf(m_runtime.require(module.launch(decoded, call, halt, m_observers)));
    m_findings.writeNewTo(outcome);
    if (hasFinding(outcome, FindingKind::Deadlock) && m_accesses.hasPolledHost()) {
        m_runtime.refuse(
            {ErrorCode::Unsupported,
             fmt::format("{} waits for the host, but the simulator runs each launch to its end first.",
                         kernel.info.name),
             "Run this program on a GPU."});
    }
    if (debugRun && outcome.end != LaunchEnd::Halted) {
        for (Finding &finding : outcome.findings) {
            finding.launch = {.child = finding.launch.value_or(LaunchId()).child};
        }
        const std::optional<FindingKind> fault =
            outcome.end == LaunchEnd::Faulted ? std::optional(outcome.findings.front().kind) : std::nullopt;
        addDebugFindings(outcome, kernel.compilation(), std::move(*debugRun));
        std::ranges::stable_partition(outcome.findings,
                                      [fault](const Finding &finding) { return finding.kind == fault; });
    }
    return outcome;
}

void Launcher::report(JobOutcome outcome, LaunchId id, const LaunchArguments &arguments,
                      const OperationContext &context)
{
    Recorder &recorder = m_runtime.recorder;
    JobOutcome &total = recorder.record().outcome;
    total.milliseconds += outcome.milliseconds;
    total.outputCut |= outcome.outputCut;
    if (outcome.end == LaunchEnd::Faulted || hasFinding(outcome, FindingKind::WrongMemory)) {
        m_runtime.devices[context.stream.device].pendingFault = errorOfFault(outcome.findings.front().kind);
    }
    for (RunningThreads &threads : outcome.running) {
        threads.launch = {id.index, id.round, threads.launch.child};
        total.running.push_back(std::move(threads));
    }
    for (std::vector<Finding> *list : {&outcome.findings, &outcome.notes}) {
        for (Finding &finding : *list) {
            if (finding.launch) {
                finding.launch = {id.index, id.round, finding.launch->child};
                finding.hostLocation = context.call.location;
                finding.location = finding.location ? finding.location : finding.hostLocation;
                arguments.explain(finding);
            }
            list == &outcome.findings ? recorder.addFinding(std::move(finding))
                                      : recorder.addNote(std::move(finding));
        }
    }
    m_runtime.habits.launched(context.call, context.stream.epoch(), m_runtime.memoryChecks.touched());
    m_runtime.printLater(std::move(outcome.output), context);
}

std::vector<Finding> Launcher::sampledNotes() const
{
    std::map<std::uint32_t, Finding> notes;
    for (const auto &[call, line] : m_lines) {
        if (line.coverage.isSampled()) {
            notes[line.index] = hostFinding(
                FindingKind::Sampled, call->location, {},
                fmt::format(
                    "The launch of {} was checked for bounds and races throughout. The checks for unset "
                    "values, barriers and local arrays covered {}.",
                    call->kernel, line.coverage.text()));
        }
    }
    const auto inOrder = std::views::values(notes);
    return {inOrder.begin(), inOrder.end()};
}

} // namespace warpglass::runtime
