#pragma once

#include "core/experiment/Runner.h"
#include "core/model/DeviceTest.h"

namespace warpglass::tools {

/// Where a number of operations or bytes comes from. None of them is a counter of the GPU's.
enum class CountSource { Simulator, Formula, BufferSizes };

/// "simulator", "formula" or "buffer_sizes".
std::string_view sourceWord(CountSource source);

struct Amount
{
    double number = 0;
    CountSource source = CountSource::Simulator;
};

/// What all of a run's launches do.
struct Workload
{
    std::optional<Amount> operations;     ///< Floating-point, of any precision.
    Amount bytes;                         ///< To and from the device's memory, if the caches were perfect.
    std::optional<double> requestedBytes; ///< What threads asked of global memory, by the simulator's count.
    double doubleShare = 0;               ///< Of the operations, by the simulator's count if there is one.
    std::string whyUncounted;             ///< If the simulator was needed and did not finish.

    /// A few sentences that say where the numbers come from.
    std::string provenance() const;
};

enum class Roof { Memory, Single, Double };

/// "memory", "fp32" or "fp64".
std::string_view roofWord(Roof roof);

/// A run's place under the roofs that its GPU was measured to have.
struct RooflinePoint
{
    double operationsPerByte = 0;
    double operationsPerSecond = 0;
    double roof = 0; ///< The height of the lowest, at this intensity and this mix of precisions.
    Roof lowest = Roof::Memory;

    /// "0.167 operations a byte at 450 GFLOP/s: 91% of the memory roof".
    std::string text() const;
};

struct BenchmarkOptions
{
    experiment::RunOptions run;
    TimingPlan plan;
    std::string operations; ///< A formula, or empty to count. So is the next.
    std::string bytes;
    std::optional<DeviceTest> roofs; ///< Of the same device, to save measuring them again.
};

/// A run that was checked, and then timed on a GPU or estimated on the simulator.
struct Benchmark
{
    experiment::RunRecord run; ///< Its error is that of the whole benchmark.
    std::optional<Workload> workload;
    std::optional<DeviceTest> roofs;

    /// Null on the simulator, and if the run failed.
    const Timing *timing() const;

    /// The cold time, or its estimate.
    std::optional<double> milliseconds() const;

    /// These go by that time, since the roof is that of the device's memory.
    std::optional<double> bytesPerSecond() const;
    std::optional<RooflinePoint> point() const;

    /// "2.9 TB/s, which is 95% of a plain copy's 3.04 TB/s." Empty without bytesPerSecond().
    std::string bandwidthText() const;

    /// One line for a person.
    std::string verdict() const;
};

/// Waits for each step: see Runner::perform().
Benchmark benchmark(const experiment::Experiment &experiment, const BenchmarkOptions &options,
                    client::Client &client, experiment::FillCache &fills, const Progress &progress);

/// The options for a run on `device`, which is timed if that is a GPU, and counted and estimated if it is the
/// simulator.
experiment::RunOptions measuringOptions(experiment::RunOptions options, const TimingPlan &plan,
                                        const DeviceId &device);

/// One stretch of a run, by the host's clock.
struct Phase
{
    std::string_view key; ///< In JSON.
    std::string_view label;
    double milliseconds = 0;
};

/// In order. Empty unless the results came back.
std::vector<Phase> timelineOf(const experiment::RunRecord &report);

} // namespace warpglass::tools
