#pragma once

#include "core/experiment/Runner.h"
#include "core/experiment/files/InputFiles.h"
#include "core/tools/tuning/Metrics.h"
#include "core/tools/tuning/SweepAxes.h"

namespace warpglass::tools {

enum class SweepVerdict {
    Passed,    ///< It met the expectations.
    Unchecked, ///< It ran, and there are none.
    Wrong,     ///< It missed one.
    Failed,    ///< It faulted, or timed out.
    Skipped,   ///< It does not compile, or cannot be launched.
};

/// "passed", "unchecked", "wrong", "failed" or "skipped".
std::string_view verdictWord(SweepVerdict verdict);

struct SweepRow
{
    std::vector<std::string> values; ///< One for each axis.
    SweepVerdict verdict = SweepVerdict::Skipped;
    std::optional<Error> error;
    std::string note; ///< Why it did not pass, or what else to know. May be empty.
    std::optional<LaunchShape> shape;
    Figures figures; ///< A run that is not right has no times.

    bool ranRight() const { return verdict == SweepVerdict::Passed || verdict == SweepVerdict::Unchecked; }
};

struct SweepOptions
{
    std::vector<SweepAxis> axes;
    std::optional<std::size_t> launch; ///< The one whose block varies, from 0. Empty means the last.
    experiment::RunOptions run;
    TimingPlan plan{.noise = 0.01, .mostSeconds = 0.25, .withWarmCache = false};
};

struct Sweep
{
    std::vector<SweepAxis> axes;
    std::optional<DeviceInfo> device;
    std::vector<SweepRow> rows;     ///< As far as it got.
    experiment::InputFiles headers; ///< Those that any of its compilations read.

    /// Set if it was cut short, if a run was wrong or failed, or if all were skipped.
    std::optional<Error> error;

    /// "block 256, TILE 16".
    std::string pointText(const SweepRow &row) const;

    /// The quickest run that was right. Null if a scalar varies: less work is not a gain.
    const SweepRow *fastest() const;

    std::string verdict() const;
};

/// Runs each combination of the axes' values, checks it, and then times it on a GPU or counts and estimates
/// it on the simulator.
///
/// A macro's value is also a scalar, so that a block can be `TILE, TILE`. Where the block varies and the
/// grid's formula does not follow it, the grid changes so that there are as many threads as before.
Sweep sweep(const experiment::Experiment &experiment, const SweepOptions &options, client::Client &client,
            experiment::FillCache &fills, const Progress &progress);

} // namespace warpglass::tools
