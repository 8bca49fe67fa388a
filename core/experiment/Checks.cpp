#include "core/experiment/Checks.h"

#include "core/base/Containers.h"
#include "core/model/DebugFindings.h"

namespace warpglass::experiment {

Result<> checkDebugBuild(Job job, const Compilation &compilation, JobOutcome &outcome, client::Client &client,
                         std::optional<std::chrono::milliseconds> timeout, const Progress &progress)
{
    if (!job.analyses.check || outcome.end == LaunchEnd::Halted) {
        return {};
    }
    if (!compilation.debugImage) {
        addDebugFindings(outcome, compilation, fail(noDebugBuildError()));
        return {};
    }
    WARPGLASS_TRY(progress.reach("Checking", 0, 1));
    job.image = *compilation.debugImage;
    // The profile only tells which of the compiler's warnings are about lines that ran.
    job.analyses = {.check = true, .profile = !compilation.diagnostics.empty(), .followRacyReads = true};
    addDebugFindings(outcome, compilation, client.run(std::move(job), timeout, progress.stop).result());
    return progress.stop.stop_requested() ? fail(ErrorCode::Stopped, "Stopped before all checks were made.")
                                          : Result<>();
}

Finding tooSlowToCheckNote()
{
    return {.kind = FindingKind::Unchecked,
            .message = "The checks ran out of time, so the results are from a run without them. Check a "
                       "smaller launch, or allow more time."};
}

Result<> checkComplete(const JobOutcome &outcome)
{
    const Finding *note = findBy(outcome.notes, FindingKind::Unchecked, &Finding::kind);
    if (!note) {
        return {};
    }
    return fail(ErrorCode::Unchecked, "The kernel ran, but the checks could not finish.", note->message);
}

} // namespace warpglass::experiment
