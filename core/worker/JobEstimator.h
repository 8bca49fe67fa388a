#pragma once

#include "core/estimate/BlockFilter.h"
#include "core/estimate/BlockSample.h"
#include "core/model/Job.h"

namespace warpglass::worker {

/// Gathers the estimates of a job's launches, over all their rounds. The job must outlive it.
class JobEstimator
{
public:
    explicit JobEstimator(const Job &job);

    /// For a launch that runs whole. Call addLaunch() after it.
    sim::Observer *observer() { return &m_filter; }
    void addLaunch(LaunchId id);

    /// For Analyses::samplesBlocks. Of many rounds, ever fewer run, and each stands for those that follow it.
    Result<LaunchOutcome> launchSample(sim::LoadedModule &module, const KernelCall &call,
                                       const std::stop_token &halt);

    /// Does nothing unless all launches have finished.
    void conclude(JobOutcome &outcome) const;

private:
    struct LaunchEstimates
    {
        Estimate lastRound;
        Estimate total;
    };

    estimate::Estimator m_estimator;
    estimate::BlockFilter m_filter{m_estimator};
    std::vector<LaunchEstimates> m_launches;
};

} // namespace warpglass::worker
