#pragma once

#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/experiment/Runner.h"
#include "core/experiment/files/InputFiles.h"
#include "core/report/Report.h"

/// How flags make an experiment, or replace parts of one from a file.
namespace warpglass::cli {

struct Assignment
{
    std::string name;
    std::string value;
};

Result<std::vector<Assignment>> splitAssignments(std::string_view flag,
                                                 const std::vector<std::string> &words);

/// The NAME=VALUE words of a flag. Their files lie in the current folder, wherever the experiment's do.
Result<experiment::ValueTexts> valuesOfFlag(std::string_view flag, const std::vector<std::string> &words,
                                            const experiment::Experiment &experiment);

Result<experiment::Experiment> experimentFor(const ExperimentFlags &flags);

/// The files of `given`, which came from these flags, and those of the stored experiment that they override.
experiment::InputFiles inputFilesOf(const ExperimentFlags &flags, const experiment::Experiment &given);

/// Compiles into the report, and gives the device. It fails on a flag that names nothing in the source, which
/// an experiment that uses defaults would drop without a word.
Result<DeviceInfo> compileWithFlags(const ExperimentFlags &flags, const experiment::Experiment &experiment,
                                    const std::optional<DeviceId> &device, experiment::Runner &runner,
                                    Waiter &waiter, Report &report);

} // namespace warpglass::cli
