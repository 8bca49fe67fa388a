#pragma once

#include "core/model/Counters.h"
#include "core/model/Estimate.h"
#include "core/model/Launch.h"
#include "core/model/Timing.h"
#include "core/model/Trace.h"
#include "core/model/WrittenBytes.h"

#include <memory>

namespace warpglass {

/// How one of a job's launches came out, over all its rounds. Its size does not depend on how many those
/// were.
struct LaunchRecord
{
    std::uint64_t rounds = 0;            ///< That began.
    LaunchEnd end = LaunchEnd::Finished; ///< Of the last of them.
    double milliseconds = 0;
    std::optional<Profile> profile;
    std::shared_ptr<const Trace> trace;                    ///< Of the last round.
    std::uint32_t childGrids = 0;                          ///< That began in that round, if it was traced.
    std::vector<std::shared_ptr<const Trace>> childTraces; ///< Of the first of those.
    std::optional<Estimate> estimate;

    /// By LaunchId::child. Null if there is no such trace.
    std::shared_ptr<const Trace> traceOf(std::uint32_t child) const
    {
        if (child == 0) {
            return trace;
        }
        return child <= childTraces.size() ? childTraces[child - 1] : nullptr;
    }
};

/// How a job came out, up to the first launch that did not finish.
struct JobOutcome
{
    LaunchEnd end = LaunchEnd::Finished;
    double milliseconds = 0;             ///< Of all launches. On the simulator this is host time.
    std::string output;                  ///< Device printf.
    bool outputCut = false;              ///< The kernels printed more than `output` holds.
    std::vector<Finding> findings;       ///< Those of a check do not end a launch.
    std::vector<RunningThreads> running; ///< After a halt. Those that only wait come last.

    /// For each of Job::launches that began. A GPU that is stopped or timed reports none.
    std::vector<LaunchRecord> launches;

    // What Analyses ask for.
    std::vector<Finding> notes;
    std::optional<Profile> profile;    ///< The sum of the launches' profiles.
    std::vector<WrittenBytes> written; ///< From a check, for each of the job's buffers before any swap.

    std::optional<Timing> timing;     ///< What Job::timing asks for.
    std::optional<Estimate> estimate; ///< The sum of the launches' estimates, if all finished.

    /// Null if that launch did not begin.
    const LaunchRecord *launch(std::size_t index) const
    {
        return index < launches.size() ? &launches[index] : nullptr;
    }
};

} // namespace warpglass
