#include "core/debug/FindingMoments.h"

#include "core/analysis/AnalysisRun.h"
#include "core/debug/Lanes.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

/// A check may speak up later than the access, as when an unset value is finally used, and a fault's launch
/// runs on. So this looks back for the last time that the thread was at the line. A thread that skipped a
/// barrier never was, and then one that came there stands in.
Moment momentOfAccess(const DatedFinding &dated, SteppedJob &steppedJob, ReplayTimeline &timeline)
{
    const Finding &finding = dated.finding;
    if (!finding.location || !finding.thread || finding.kind == FindingKind::Deadlock) {
        return dated.moment;
    }
    timeline.goTo(previous(dated.moment));
    const LaunchShape shape = steppedJob.position().launch->call().shape;
    const BlockId block{steppedJob.launchNumber(), numberOf(shape.grid, finding.thread->block)};
    const std::uint64_t thread = numberOf(shape.block, finding.thread->thread);
    timeline.goTo(dated.moment);
    for (const bool anyThread : {false, true}) {
        const auto isAtLine = [&](const Context &context, const Op &op) -> LaneMask {
            const LaneMask lanes =
                context.active & (anyThread ? sim::allLanes : laneOfThread(context, thread));
            return lanes != 0 && locationAt(context, op, firstLane(lanes)) == finding.location ? lanes : 0;
        };
        if (const std::optional<StopHit> hit = timeline.seekBack({block, isAtLine})) {
            return hit->moment;
        }
    }
    return previous(dated.moment);
}

} // namespace

std::optional<std::vector<DatedFinding>> dateFindings(SteppedJob &steppedJob, ReplayTimeline &timeline)
{
    const Moment origin = steppedJob.now();
    analysis::AnalysisRun checks(steppedJob.prepared().module, {.check = true},
                                 steppedJob.prepared().buffers);
    checks.findings().setClock([&steppedJob] { return steppedJob.now(); });
    timeline.perform(checks.observers());
    std::vector<DatedFinding> findings = checks.findings().dated();
    std::erase_if(findings, [](const DatedFinding &dated) { return !dated.finding.location; });
    for (Finding &fault : steppedJob.outcome().findings) {
        findings.push_back({std::move(fault), steppedJob.now()});
    }
    for (DatedFinding &dated : findings) {
        dated.moment = momentOfAccess(dated, steppedJob, timeline);
    }
    std::ranges::stable_sort(findings, {}, &DatedFinding::moment);
    const bool isWhole = !timeline.isHalted();
    timeline.returnTo(origin);
    return isWhole ? std::optional(std::move(findings)) : std::nullopt;
}

} // namespace warpglass::debug
