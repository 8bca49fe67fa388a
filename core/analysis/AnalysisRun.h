#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/model/Job.h"
#include "core/sim/LoadedModule.h"

namespace warpglass::analysis {

/// Runs a job's launches under the observers that its analyses need, and gathers what those find.
///
/// What a check finds depends on the build. Optimised code is checked for bounds and races. The optimiser
/// deletes unset values and moves barriers, so only a `-G` build gets the other checks as well.
class AnalysisRun
{
public:
    /// The module must outlive it. The job's launches share the room for traces.
    AnalysisRun(sim::LoadedModule &module, Analyses analyses, std::vector<WatchedBuffer> buffers,
                std::size_t launchCount = 1);
    ~AnalysisRun();

    /// For Analyses::followRacyReads, after the last launch. If all that races is reads, this is a
    /// second run that repeats the same launches from the same state, and ends them when such a value is
    /// used. Else it is null.
    std::unique_ptr<AnalysisRun> followRacyReads();

    /// To be called if the launches of that one all finished without a finding.
    void excuseRacyReads();

    /// The outcome has only those findings that ended threads.
    Result<LaunchOutcome> launch(const KernelCall &call, const std::stop_token &halt);

    /// Adds the other findings, the notes, the profiles and the traces to the outcome of all launches.
    void conclude(JobOutcome &total);

    // For one who makes the launches without launch().
    std::span<sim::Observer *const> observers() const;
    FindingCollector &findings();

private:
    struct Observers;

    sim::LoadedModule &m_module;
    std::vector<WatchedBuffer> m_buffers;
    std::map<std::string, sim::Kernel> m_kernels;
    std::unique_ptr<Observers> m_observers;
};

} // namespace warpglass::analysis
