#pragma once

#include "core/experiment/Runner.h"

namespace warpglass::experiment {

struct DebugJob
{
    Job job;
    std::vector<SourceFile> files; ///< As in Compilation::deviceFiles.
};

/// The experiment as a job for the debugger, whose image is a `-G` build. If `ran` is the job of a run of
/// the same experiment, its inputs are taken, even where a data file has changed since.
QFuture<Result<DebugJob>> debugJobFor(Runner &runner, Experiment experiment, std::optional<Job> ran,
                                      std::stop_token stop = {});

} // namespace warpglass::experiment
