#include "core/experiment/RunRecord.h"

#include "core/base/Wording.h"
#include "core/experiment/Checks.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"

#include <fmt/format.h>

namespace warpglass::experiment {
namespace {

std::string programVerdict(const RunRecord &run)
{
    const bool isSimulated = run.device->id.isSimulator();
    std::string line = fmt::format(
        "The program ran on {}, with {}.", isSimulated ? "the simulator" : titleOf(*run.device),
        run.program->launchCount == 1 ? "1 launch" : groupedText(run.program->launchCount) + " launches");
    if (run.isSampled()) {
        line += " Sampled: the checks found no defect, but some of them covered only a part.";
    } else {
        line += run.isChecked() ? " The checks found no defect." : " Nothing was checked.";
    }
    return run.program->readsEventTimes ? line
                                              + fmt::format(" Its events give estimates for the {}, and the "
                                                            "host's clocks the time of simulating.",
                                                            profileOf(run.device->id).label)
                                        : line;
}

} // namespace

bool RunRecord::isChecked() const
{
    const bool wasStopped = error && error->code == ErrorCode::Stopped;
    const bool asksForChecks = program ? program->isChecked : job && job->analyses.check;
    return asksForChecks && outcome && outcome->end != LaunchEnd::Halted && !wasStopped
           && checkComplete(*outcome) && !isSampled();
}

bool RunRecord::isSampled() const
{
    return outcome && std::ranges::count(outcome->notes, FindingKind::Sampled, &Finding::kind) != 0;
}

std::string RunRecord::sourceName() const
{
    if (program) {
        return program->sourceName;
    }
    return compilation ? compilation->image.sourceName : "";
}

std::string RunRecord::launchText(const Finding &finding) const
{
    if (!finding.launch || job) {
        return finding.launch ? warpglass::launchText(*job, *finding.launch) : "";
    }
    std::string text = "launch " + groupedText(finding.launch->index + 1);
    if (finding.hostLocation && finding.hostLocation != finding.location) {
        text += " at " + toText(finding.hostLocation);
    }
    return finding.launch->child == 0 ? text : text + ", child grid " + groupedText(finding.launch->child);
}

std::string RunRecord::placedMessage(const Finding &finding) const
{
    return warpglass::placedMessage(finding, launchText(finding));
}

std::string RunRecord::silencedText() const
{
    return silenced.empty() ? "" : fmt::format(" Silenced: {}.", countText(silenced.size(), "finding"));
}

std::string RunRecord::verdict() const
{
    if (error || !device || !outcome) {
        return error ? error->message() : "Nothing has run.";
    }
    if (program) {
        return programVerdict(*this) + silencedText();
    }
    if (job && job->analyses.samplesBlocks) {
        return "Only a sample of the blocks ran, so there are no results and nothing was checked.";
    }
    const std::string time = durationText(outcome->milliseconds);
    std::string line =
        device->id.isSimulator()
            ? fmt::format("Ran on the simulator (simulating took {}; that is not a GPU's time).", time)
            : fmt::format("Ran on {} in {}.", titleOf(*device), time);
    if (expectations.size() == 1) {
        line += fmt::format(" {} is as expected.", expectations.front().actual.name);
    } else if (!expectations.empty()) {
        line += fmt::format(" All {} expectations are met.", expectations.size());
    }
    line += silencedText();
    return compilation && compilation->definesMain ? line + " Its host code was not run or checked." : line;
}

} // namespace warpglass::experiment
