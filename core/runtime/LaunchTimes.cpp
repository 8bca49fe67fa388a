#include "core/runtime/LaunchTimes.h"

#include "core/runtime/TrialRun.h"

namespace warpglass::runtime {
namespace {

std::string launchKeyOf(const KernelCall &call, bool withArguments)
{
    std::string key(reinterpret_cast<const char *>(&call.shape), sizeof call.shape);
    static_assert(std::has_unique_object_representations_v<LaunchShape>);
    for (const std::vector<std::byte> &argument : call.arguments) {
        key.append(reinterpret_cast<const char *>(argument.data()), withArguments ? argument.size() : 0);
    }
    return key;
}

} // namespace

std::optional<WorkTime> LaunchTimes::timeOf(sim::LoadedModule &module, const KernelCall &call,
                                            const std::stop_token &halt)
{
    constexpr std::uint64_t mostSamplesByArguments = 256;
    constexpr std::size_t mostKnownLaunches = 1024;
    KnownKernel &kernel = m_kernels[{&module, call.symbol}];
    if (kernel.launches.size() >= mostKnownLaunches) {
        kernel.launches.clear();
    }
    KnownLaunch &launch = kernel.launches[launchKeyOf(call, kernel.samples < mostSamplesByArguments)];
    if (std::has_single_bit(++launch.count)) {
        ++kernel.samples;
        launch.time = sample(module, call, halt);
    }
    return launch.time;
}

std::optional<WorkTime> LaunchTimes::sample(sim::LoadedModule &module, const KernelCall &call,
                                            const std::stop_token &halt)
{
    constexpr estimate::SampleSize size{.blocks = 128, .instructions = 200'000};
    constexpr std::uint64_t allowanceOfEndlessKernel = 20'000'000;
    UndoLog undoLog(m_memory, m_guard);
    InstructionLimit limit(allowanceOfEndlessKernel);
    std::ignore = launchSample(module, call, size, m_estimator, halt,
                               std::to_array<sim::Observer *>({&undoLog, &limit}));
    undoLog.undo();
    const std::optional<Estimate> estimate = m_estimator.conclude();
    return estimate ? std::optional(WorkTime{Engine::Compute, estimate->milliseconds(),
                                             std::min(estimate->busiestPart, estimate->milliseconds())})
                    : std::nullopt;
}

} // namespace warpglass::runtime
