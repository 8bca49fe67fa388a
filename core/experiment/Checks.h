#pragma once

#include "core/base/Progress.h"
#include "core/client/Client.h"

namespace warpglass::experiment {

/// Runs a checked job's `-G` build too, for addDebugFindings(). Fails only if it is stopped.
Result<> checkDebugBuild(Job job, const Compilation &compilation, JobOutcome &outcome, client::Client &client,
                         std::optional<std::chrono::milliseconds> timeout, const Progress &progress);

/// The note for a run that finished in time only without the checks.
Finding tooSlowToCheckNote();

/// Fails with ErrorCode::Unchecked if a note says that a check was not made to its end.
Result<> checkComplete(const JobOutcome &outcome);

} // namespace warpglass::experiment
