#pragma once

#include "core/cli/Overrides.h"

namespace warpglass::cli {

struct SuppressionFlag
{
    std::optional<std::string> path;

    void declare(FlagSet &flags);
    Result<std::vector<experiment::Suppression>> load() const;
};

/// The flags of every command that runs an experiment.
struct RunFlags
{
    ExperimentFlags experiment;
    std::string device = "auto";
    std::vector<std::string> expectations; ///< Each is NAME=VALUE.
    std::optional<double> tolerance;
    unsigned threads = 0;
    double timeoutSeconds = 30; ///< 0 means none.
    bool skipsChecks = false;
    SuppressionFlag suppressions;
    LinkFlags link;

    void declare(FlagSet &flags);

    Result<experiment::RunOptions> runOptions() const;

    /// The experiment with these flags in it. Where a flag could be dropped without a word, it compiles into
    /// the report to make sure that none is.
    Result<experiment::Experiment> load(const experiment::RunOptions &options, experiment::Runner &runner,
                                        Waiter &waiter, Report &report) const;
};

/// A run's error, with the flags that its hint speaks of.
Error withFlagsNamed(Error error, const experiment::RunRecord &run = {});

/// Puts a run, its compilation and its verdict into the report.
const experiment::RunRecord &addRun(Report &report, experiment::RunRecord run);

} // namespace warpglass::cli
