#include "core/experiment/RunRecord.h"

#include "core/base/Wording.h"
#include "core/experiment/Checks.h"
#include "core/hardware/DeviceProperties.h"

#include <fmt/format.h>

namespace warpglass::experiment {

bool RunRecord::isChecked() const
{
    const bool wasStopped = error && error->code == ErrorCode::Stopped;
    return job && job->analyses.check && outcome && outcome->end != LaunchEnd::Halted && !wasStopped
           && checkComplete(*outcome);
}

std::string RunRecord::verdict() const
{
    if (error || !device || !outcome) {
        return error ? error->message() : "Nothing has run.";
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
    return line;
}

} // namespace warpglass::experiment
