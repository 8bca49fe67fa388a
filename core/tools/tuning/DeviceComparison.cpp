#include "core/tools/tuning/DeviceComparison.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/Checks.h"
#include "core/experiment/Run.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"

#include <fmt/format.h>

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace warpglass::tools {
namespace {

/// What sums in another order, and approximate functions, can be expected to add up to.
double roundingLimitOf(ScalarKind kind)
{
    switch (kind) {
    case ScalarKind::Double:
        return 1e-10;
    case ScalarKind::Float:
        return 1e-4;
    case ScalarKind::Half:
    case ScalarKind::BFloat16:
        return 2e-2;
    case ScalarKind::Fp8E4M3:
        return 0.125;
    case ScalarKind::Fp8E5M2:
        return 0.25;
    default:
        return -1;
    }
}

/// Of one column's values.
struct Extremes
{
    double value = 0;
    std::optional<double> gap; ///< Empty if none differs.
};

QStringList sortedLines(const std::string &output)
{
    QStringList lines = QString::fromStdString(output).split('\n');
    lines.sort();
    return lines;
}

std::string findingText(const JobOutcome &outcome, const Job &job)
{
    return outcome.findings.empty() ? "" : placedMessage(outcome.findings.front(), job);
}

Result<DeviceId> gpuFor(const experiment::RunOptions &options, client::Client &client,
                        const Progress &progress)
{
    const auto machine = client.machine(client::Client::Freshness::Remembered, progress.stop).result();
    WARPGLASS_TRY(machine);
    const auto device = chooseDevice(
        *machine, options.device && !options.device->isSimulator() ? options.device : std::nullopt);
    WARPGLASS_TRY(device);
    if (device->id.isSimulator()) {
        const Error problem = machine->cudaProblem.value_or(Error());
        return fail(ErrorCode::NoDevice, "There is no GPU to compare the simulator with. " + problem.cause);
    }
    return device->id;
}

/// The GPU's compilation has no `-G` build to check with.
Result<> finishChecks(DeviceComparison &result, Job job, const experiment::Experiment &experiment,
                      const experiment::RunOptions &options, client::Client &client, const Progress &progress)
{
    const auto gpu = experiment::chooseTarget(client, options.device, progress.stop);
    WARPGLASS_TRY(gpu);
    CompileRequest request = compileRequestFor(experiment, gpu->target);
    request.withDebugImage = true;
    const auto compilation = client.compile(std::move(request), progress.stop).result();
    WARPGLASS_TRY(compilation);
    WARPGLASS_TRY(experiment::checkDebugBuild(std::move(job), **compilation, *result.simulated, client,
                                              options.timeout, progress));
    result.isChecked = true;
    return result.simulated->findings.empty() ? experiment::checkComplete(*result.simulated) : Result<>();
}

/// The comparison stands without it, as when there is no memory for the copies that timing needs.
Result<> addTiming(experiment::RunRecord &run, const experiment::RunOptions &options, client::Client &client,
                   const Progress &progress)
{
    WARPGLASS_TRY(progress.reach("Timing", 0, 1));
    Job job = *run.job;
    job.timing = {.noise = 0.01, .mostSeconds = 0.25, .withWarmCache = false};
    if (auto timed = client.run(std::move(job), options.timeout, progress.stop).result()) {
        run.outcome->timing = std::move(timed->outcome.timing);
    }
    return progress.reach("Timing", 1, 1);
}

Result<> compare(DeviceComparison &result, const experiment::Experiment &experiment,
                 experiment::RunOptions options, client::Client &client, experiment::FillCache &fills,
                 const Progress &progress)
{
    const auto gpu = gpuFor(options, client, progress);
    WARPGLASS_TRY(gpu);
    options.device = *gpu;
    options.analyses = {};
    result.gpu = runToEnd(experiment, options, client, fills, progress);
    if (!result.gpu.outcome || result.gpu.outcome->end == LaunchEnd::Halted) {
        return fail(*result.gpu.error);
    }
    WARPGLASS_TRY(progress.reach("Simulating", 0, 1));
    Job job = *result.gpu.job;
    result.simulator = simulatorLike(*result.gpu.device);
    job.device = result.simulator;
    job.analyses = {.check = options.checksWhereSimulated, .estimate = true};
    const auto simulated = client.run(job, options.timeout, progress.stop).result();
    WARPGLASS_TRY(simulated);
    if (simulated->outcome.end == LaunchEnd::Halted) {
        return simulated->timedOut ? fail(ErrorCode::TimedOut, "The simulator did not finish in time.",
                                          "Use fewer elements, or allow more time.")
                                   : fail(ErrorCode::Stopped, "Stopped.");
    }
    result.simulated = simulated->outcome;
    if (job.analyses.check) {
        WARPGLASS_TRY(finishChecks(result, std::move(job), experiment, options, client, progress));
    }
    if (result.gpu.outcome->end != LaunchEnd::Finished || simulated->outcome.end != LaunchEnd::Finished) {
        return {};
    }
    result.isOutputSame = sortedLines(result.gpu.outcome->output) == sortedLines(simulated->outcome.output);
    for (std::size_t index = 0; index < simulated->buffers.size(); ++index) {
        auto difference = differenceBetween(result.gpu.results[index], simulated->buffers[index], progress);
        WARPGLASS_TRY(difference);
        result.buffers.push_back(std::move(*difference));
    }
    return addTiming(result.gpu, options, client, progress);
}

std::string faultVerdict(const JobOutcome &gpu, const JobOutcome &simulated, const Job &job)
{
    if (simulated.end == LaunchEnd::Finished) {
        return "Only the GPU faulted. " + findingText(gpu, job);
    }
    return (gpu.end == LaunchEnd::Finished ? "The GPU finished without noticing what stops the simulator. "
                                           : "Both faulted. ")
           + findingText(simulated, job);
}

} // namespace

std::string BufferDifference::text() const
{
    if (differentCount == 0) {
        return fmt::format("the same in {}", countText(cellCount, "value"));
    }
    return fmt::format(
        "{} of {} {}{}", groupedText(differentCount), countText(cellCount, "value"),
        differentCount == 1 ? "differs" : "differ",
        std::isfinite(largestError) ? fmt::format(", by up to {:.2g} of the largest", largestError) : "");
}

Result<BufferDifference> differenceBetween(const Buffer &gpu, const Buffer &simulator,
                                           const Progress &progress)
{
    const std::vector<Column> columns = columnsOf(gpu.element);
    BufferDifference difference{gpu.name, gpu.count() * columns.size()};
    if (std::ranges::equal(gpu.bytes(), simulator.bytes())) {
        return difference;
    }
    const experiment::Comparison exact{gpu, simulator};
    std::vector<Extremes> extremes(columns.size());
    constexpr std::uint64_t stride = 1 << 16;
    for (std::uint64_t cell = 0; cell < difference.cellCount; ++cell) {
        WARPGLASS_TRY(cell % stride == 0 ? progress.reach("Comparing " + gpu.name, cell, difference.cellCount)
                                         : Result<>());
        const std::size_t element = cell / columns.size();
        const Column &column = columns[cell % columns.size()];
        Extremes &extreme = extremes[cell % columns.size()];
        const double value = loadNumber(column.scalar, gpu.at(element) + column.offset);
        extreme.value = std::isfinite(value) ? std::max(extreme.value, std::abs(value)) : extreme.value;
        if (!exact.isWrong(element, column)) {
            continue;
        }
        const double gap = std::abs(value - loadNumber(column.scalar, simulator.at(element) + column.offset));
        extreme.gap = std::max(extreme.gap.value_or(0), std::isnan(gap) ? HUGE_VAL : gap);
        if (difference.differentCount++ < BufferDifference::mostCells) {
            const Cell place{element, column.path};
            difference.firstCells.push_back({place, cellText(gpu.name, place, gpu.shape),
                                             column.format(gpu.at(element)),
                                             column.format(simulator.at(element))});
        }
    }
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (const auto &[value, gap] = extremes[index]; gap) {
            const double error = value > 0 ? *gap / value : HUGE_VAL;
            difference.largestError = std::max(difference.largestError, error);
            difference.isRounding = difference.isRounding && error <= roundingLimitOf(columns[index].scalar);
        }
    }
    return difference;
}

bool DeviceComparison::agrees() const
{
    return !error && gpu.outcome->end == LaunchEnd::Finished && simulated->end == LaunchEnd::Finished
           && isOutputSame && std::ranges::all_of(buffers, &BufferDifference::isRounding);
}

std::string DeviceComparison::timesText() const
{
    if (!gpu.outcome || !gpu.outcome->timing || !simulated || !simulated->estimate) {
        return {};
    }
    const Estimate &estimate = *simulated->estimate;
    return fmt::format("The GPU takes {} with a cold L2. The simulator's estimate is {} ({} to {}).",
                       durationText(gpu.outcome->timing->cold.median()),
                       durationText(estimate.milliseconds()), durationText(estimate.low),
                       durationText(estimate.high));
}

std::string DeviceComparison::verdict() const
{
    if (error) {
        return error->message();
    }
    if (gpu.outcome->end != LaunchEnd::Finished || simulated->end != LaunchEnd::Finished) {
        return faultVerdict(*gpu.outcome, *simulated, *gpu.job);
    }
    std::vector<std::string> names;
    for (const BufferDifference &buffer : buffers) {
        if (buffer.differentCount > 0) {
            names.push_back(buffer.name);
        }
    }
    if (!isOutputSame) {
        names.emplace_back("what they print");
    }
    const std::string both = titleOf(*gpu.device) + " and the simulator";
    const std::string finding = findingText(*simulated, *gpu.job);
    if (names.empty()) {
        return fmt::format("{} give the same results{}", both,
                           finding.empty() ? "." : ", but that may be luck. " + finding);
    }
    if (agrees()) {
        return fmt::format("{} differ in {} by no more than rounding, as from atomics in another order or "
                           "approximate functions. {}",
                           both, listText(names), finding);
    }
    const std::string_view noFinding =
        isChecked
            ? "The checks found nothing: look for results that depend on the order of threads or blocks."
            : "The checks may tell why.";
    return fmt::format("{} differ in {}. {}", both, listText(names), finding.empty() ? noFinding : finding);
}

DeviceComparison compareDevices(const experiment::Experiment &experiment,
                                const experiment::RunOptions &options, client::Client &client,
                                experiment::FillCache &fills, const Progress &progress)
{
    DeviceComparison result;
    if (const Result<> done = compare(result, experiment, options, client, fills, progress); !done) {
        result.error = done.error();
    }
    return result;
}

} // namespace warpglass::tools
