#pragma once

#include "core/model/Compilation.h"
#include "core/model/Job.h"

namespace warpglass {

/// Adds to the outcome of a checked run what the same launches' `-G` build found. That build keeps the bugs
/// that the optimiser deletes, and its lines are exact, so its word on a defect replaces the other's. Its
/// profile tells which of the compiler's warnings are about lines that ran.
///
/// Where it could not be run to its end, a note says so.
void addDebugFindings(JobOutcome &outcome, const Compilation &compilation, Result<JobResult> debugRun);

/// Stands in for that run if there is no such build.
Error noDebugBuildError();

} // namespace warpglass
