#pragma once

#include "core/worker/Execution.h"
#include "core/worker/Server.h"

namespace warpglass::worker {

/// Makes the launches of a job that has been prepared, as its TimingPlan says.
Result<JobOutcome> launchTimed(Device &device, Execution &execution, const std::stop_token &halt);

/// Answers ReadGpuStatus and TestDevice.
void serveMeasuring(Server &server);

} // namespace warpglass::worker
