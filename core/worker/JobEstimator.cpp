#include "core/worker/JobEstimator.h"

#include "core/hardware/GpuProfiles.h"

namespace warpglass::worker {

JobEstimator::JobEstimator(const Job &job)
    : m_estimator(profileOf(job.device))
    , m_launches(job.launches.size())
{}

void JobEstimator::addLaunch(LaunchId id)
{
    LaunchEstimates &launch = m_launches[id.index];
    launch.lastRound = m_estimator.conclude().value_or(Estimate());
    launch.total += launch.lastRound;
}

Result<LaunchOutcome> JobEstimator::launchSample(sim::LoadedModule &module, const KernelCall &call,
                                                 const std::stop_token &halt)
{
    constexpr estimate::SampleSize size{.blocks = 2048, .instructions = 20'000'000};
    if (call.id.round != 0 && !std::has_single_bit(call.id.round)) {
        LaunchEstimates &launch = m_launches[call.id.index];
        launch.lastRound.simulatedBlocks = 0;
        launch.total += launch.lastRound;
        return LaunchOutcome();
    }
    Result<LaunchOutcome> outcome = estimate::launchSample(module, call, size, m_estimator, halt);
    addLaunch(call.id);
    return outcome;
}

void JobEstimator::conclude(JobOutcome &outcome) const
{
    if (outcome.end != LaunchEnd::Finished) {
        return;
    }
    outcome.estimate.emplace();
    for (std::size_t index = 0; index < outcome.launches.size(); ++index) {
        outcome.launches[index].estimate = m_launches[index].total;
        *outcome.estimate += m_launches[index].total;
    }
}

} // namespace warpglass::worker
