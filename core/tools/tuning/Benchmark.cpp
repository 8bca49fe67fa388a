#include "core/tools/tuning/Benchmark.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/FormulaScope.h"
#include "core/experiment/Run.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Peaks.h"
#include "core/tools/tuning/DeviceRequests.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpglass::tools {
namespace {

constexpr std::chrono::seconds countingLimit(5);

/// Each buffer read once, and written once if the run changed it.
double footprintOf(const experiment::RunRecord &run)
{
    double bytes = 0;
    for (std::size_t index = 0; index < run.results.size(); ++index) {
        const auto input = run.inputs[index].bytes();
        bytes += static_cast<double>(input.size())
                 * (std::ranges::equal(input, run.results[index].bytes()) ? 1 : 2);
    }
    return bytes;
}

double requestedBytesIn(const Counts &counts)
{
    // The counters do not have an atomic's width, and nearly all are of four bytes.
    return static_cast<double>(counts[Counter::GlobalLoadBytes] + counts[Counter::GlobalStoreBytes]
                               + 4 * counts[Counter::GlobalAtomics]);
}

Result<Counts> countsOf(const experiment::RunRecord &run, client::Client &client, const Progress &progress)
{
    if (run.outcome->profile) {
        return run.outcome->profile->total();
    }
    WARPGLASS_TRY(progress.reach("Counting on the simulator", 0, 1));
    Job job = *run.job;
    job.device = DeviceId::simulator();
    job.analyses = {.profile = true};
    const auto result = client.run(std::move(job), countingLimit, progress.stop).result();
    WARPGLASS_TRY(result);
    if (result->timedOut) {
        return fail(ErrorCode::TimedOut, fmt::format("It needs more than {} s.", countingLimit.count()));
    }
    if (result->outcome.end != LaunchEnd::Finished || !result->outcome.profile) {
        const std::vector<Finding> &findings = result->outcome.findings;
        return fail(ErrorCode::KernelFault, findings.empty() ? "It was stopped." : findings.front().message);
    }
    return result->outcome.profile->total();
}

Result<std::optional<Amount>> amountOf(std::string_view what, const std::string &formula,
                                       const experiment::Experiment &experiment)
{
    if (trimmed(formula).empty()) {
        return std::nullopt;
    }
    experiment::FormulaScope scope(experiment, experiment.launches.back(), nullptr);
    const Result<double> number = evaluateNumber(formula, scope.forLaunch()).map(&WideNumber::toDouble);
    if (!number) {
        return fail(located(what, number.error()));
    }
    if (!std::isfinite(*number) || *number <= 0) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{}: {} is not a positive number.", what, quotedText(formula)));
    }
    return Amount{*number, CountSource::Formula};
}

Result<Workload> workloadOf(const experiment::Experiment &given, const BenchmarkOptions &options,
                            const experiment::RunRecord &run, client::Client &client,
                            const Progress &progress)
{
    const experiment::Experiment experiment = withDefaults(given, *run.compilation, options.run.defaults);
    const auto operations = amountOf("Operations", options.operations, experiment);
    WARPGLASS_TRY(operations);
    const auto bytes = amountOf("Bytes", options.bytes, experiment);
    WARPGLASS_TRY(bytes);
    Workload workload{*operations, *bytes ? **bytes : Amount{footprintOf(run), CountSource::BufferSizes}};
    if (*operations && *bytes) {
        return workload;
    }
    const Result<Counts> counts = countsOf(run, client, progress);
    if (!counts) {
        workload.whyUncounted = counts.error().cause;
        return workload;
    }
    workload.requestedBytes = requestedBytesIn(*counts);
    const auto counted = static_cast<double>((*counts)[Counter::FloatOperations]);
    workload.doubleShare = static_cast<double>((*counts)[Counter::DoubleOperations]) / std::max(counted, 1.0);
    if (!workload.operations) {
        workload.operations = {counted, CountSource::Simulator};
    }
    if (!*bytes && *workload.requestedBytes <= workload.bytes.number) {
        workload.bytes = {*workload.requestedBytes, CountSource::Simulator};
    }
    return workload;
}

/// What the device test would measure, if the GPU is as its profile says.
DeviceTest roofsOf(const GpuProfile &profile)
{
    constexpr double nanosecondsPerSecond = 1e9;
    const Calibration &costs = profile.calibration;
    const double operations = 2.0 * profile.gpu.warpSize * profile.gpu.multiprocessors * nanosecondsPerSecond;
    return {.copies = {{.bytesPerSecond = dramFetchBytes * nanosecondsPerSecond / costs[Cost::DramFetch]}},
            .singleOperationsPerSecond = operations / costs[Cost::Float],
            .doubleOperationsPerSecond = operations / costs[Cost::Double]};
}

Result<> complete(Benchmark &result, const experiment::Experiment &experiment,
                  const BenchmarkOptions &options, client::Client &client, const Progress &progress)
{
    if (result.timing() != nullptr) {
        WARPGLASS_TRY(progress.reach("Measuring the roofs", 0, 1));
        auto roofs =
            options.roofs
                ? *options.roofs
                : testDevice(client, result.run.device->id, DeviceTestScope::Roofs, progress.stop).result();
        WARPGLASS_TRY(roofs);
        result.roofs = std::move(*roofs);
    } else if (result.run.estimate() != nullptr) {
        result.roofs = roofsOf(profileOf(result.run.device->id));
    }
    auto workload = workloadOf(experiment, options, result.run, client, progress);
    WARPGLASS_TRY(workload);
    result.workload = std::move(*workload);
    return progress.reach("Counting on the simulator", 1, 1);
}

} // namespace

std::string_view sourceWord(CountSource source)
{
    constexpr std::array words{"simulator", "formula", "buffer_sizes"};
    return words.at(static_cast<std::size_t>(source));
}

std::string_view roofWord(Roof roof)
{
    constexpr std::array words{"memory", "fp32", "fp64"};
    return words.at(static_cast<std::size_t>(roof));
}

std::string Workload::provenance() const
{
    std::string text;
    if (!whyUncounted.empty()) {
        text = fmt::format("The simulator could not count this run. {} ", whyUncounted);
    }
    if (!operations) {
        text += "Give a formula for the operations to place it on the roofline. ";
    } else {
        text += fmt::format("The {} operations are {}. ",
                            groupedText(static_cast<std::uint64_t>(operations->number)),
                            operations->source == CountSource::Formula
                                ? "from your formula"
                                : "the simulator's count of the PTX's floating-point arithmetic");
    }
    const std::string size = bytesText(static_cast<std::uint64_t>(bytes.number));
    switch (bytes.source) {
    case CountSource::Formula:
        return text + fmt::format("The {} are from your formula.", size);
    case CountSource::Simulator:
        return text
               + fmt::format(
                   "The {} are the simulator's count of what threads load and store in global memory.", size);
    case CountSource::BufferSizes:
        break;
    }
    text +=
        fmt::format("The {} are an estimate: each buffer read once, and written once if it changed.", size);
    if (requestedBytes) {
        text += fmt::format(" Threads ask for {}, so caches may serve the rest.",
                            bytesText(static_cast<std::uint64_t>(*requestedBytes)));
    }
    return text;
}

std::string RooflinePoint::text() const
{
    return fmt::format("{:.3g} operations a byte at {}: {} of the {} roof", operationsPerByte,
                       rateText(operationsPerSecond, "FLOP/s"), percentText(operationsPerSecond / roof),
                       lowest == Roof::Memory ? "memory" : (lowest == Roof::Double ? "FP64" : "FP32"));
}

const Timing *Benchmark::timing() const
{
    return run.outcome && run.outcome->timing ? &*run.outcome->timing : nullptr;
}

std::optional<double> Benchmark::milliseconds() const
{
    if (timing() != nullptr) {
        return timing()->cold.median();
    }
    return run.estimate() != nullptr ? std::optional(run.estimate()->milliseconds()) : std::nullopt;
}

std::optional<double> Benchmark::bytesPerSecond() const
{
    if (!workload || milliseconds().value_or(0) <= 0) {
        return std::nullopt;
    }
    return workload->bytes.number * 1000 / *milliseconds();
}

std::optional<RooflinePoint> Benchmark::point() const
{
    if (bytesPerSecond().value_or(0) <= 0 || !roofs || !workload->operations
        || workload->operations->number <= 0) {
        return std::nullopt;
    }
    const double intensity = workload->operations->number / workload->bytes.number;
    // Memory and the two kinds of arithmetic work side by side, so the slowest of them sets the pace.
    const auto [secondsPerOperation, lowest] =
        std::max({std::pair(1 / (intensity * roofs->sustained(CopyRoute::OnDevice)), Roof::Memory),
                  std::pair((1 - workload->doubleShare) / roofs->singleOperationsPerSecond, Roof::Single),
                  std::pair(workload->doubleShare / roofs->doubleOperationsPerSecond, Roof::Double)});
    return RooflinePoint{intensity, intensity * *bytesPerSecond(), 1 / secondsPerOperation, lowest};
}

std::string Benchmark::bandwidthText() const
{
    const std::optional<double> rate = bytesPerSecond();
    if (!rate || !roofs) {
        return {};
    }
    const double roof = roofs->sustained(CopyRoute::OnDevice);
    return fmt::format(
        "{}{}, which is {} of a plain copy's {}.{}", timing() == nullptr ? "An estimated " : "",
        rateText(*rate, "B/s"), percentText(*rate / roof), rateText(roof, "B/s"),
        *rate > roof ? " It can pass that because the last stores are still in L2 when the kernel ends."
                     : "");
}

std::string Benchmark::verdict() const
{
    if (run.error) {
        return run.error->message();
    }
    if (timing() == nullptr) {
        return "Counted and estimated on the simulator. Only a GPU can be timed.";
    }
    return fmt::format("Takes {} on {} with a cold L2{}.", durationText(timing()->cold.median()),
                       titleOf(*run.device),
                       timing()->warm.sorted.empty()
                           ? ""
                           : fmt::format(", and {} with a warm one", durationText(timing()->warm.median())));
}

Benchmark benchmark(const experiment::Experiment &experiment, const BenchmarkOptions &options,
                    client::Client &client, experiment::FillCache &fills, const Progress &progress)
{
    const auto device = experiment::chooseTarget(client, options.run.device, progress.stop);
    if (!device) {
        return {{.error = device.error()}};
    }
    const experiment::RunOptions run = measuringOptions(options.run, options.plan, device->info.id);
    Benchmark result{runToEnd(experiment, run, client, fills, progress)};
    if (!result.run.error) {
        if (const Result<> done = complete(result, experiment, options, client, progress); !done) {
            result.run.error = done.error();
        }
    }
    return result;
}

experiment::RunOptions measuringOptions(experiment::RunOptions options, const TimingPlan &plan,
                                        const DeviceId &device)
{
    options.device = device;
    options.analyses = {.profile = device.isSimulator(), .estimate = device.isSimulator()};
    options.timing = plan;
    return options;
}

std::vector<Phase> timelineOf(const experiment::RunRecord &report)
{
    if (!report.outcome || report.times.job.launches <= 0) {
        return {};
    }
    const auto &[compile, fill, job] = report.times;
    return {{"compile", "Compile", compile},
            {"fill", "Fill", fill},
            {"load", "Load", job.load},
            {"copy_in", "Copy in", job.copyIn},
            {"kernel", report.device->id.isSimulator() ? "Simulate" : "Kernel", job.launches},
            {"copy_out", "Copy out", job.copyOut}};
}

} // namespace warpglass::tools
