#pragma once

#include "core/worker/Execution.h"
#include "core/worker/Server.h"

namespace warpglass::worker {

/// Makes all the launches of a job that has been prepared.
using LaunchJob =
    std::function<Result<JobOutcome>(Execution &, std::size_t maxOutputBytes, const std::stop_token &halt)>;

/// Launches with nothing watching.
Result<JobOutcome> launchPlainly(Execution &execution, std::size_t maxOutputBytes,
                                 const std::stop_token &halt);

/// Answers ListDevices, OpenDevice and Run.
void serveRuns(Server &server, std::function<MachineInfo()> survey, LaunchJob launchJob);

} // namespace warpglass::worker
