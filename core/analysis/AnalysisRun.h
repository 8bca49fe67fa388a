#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/model/Job.h"
#include "core/sim/LoadedModule.h"

namespace warpglass::analysis {

class CoverageCheck;
class Profiler;
class RaceCheck;
class Tracer;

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
    AnalysisRun(const AnalysisRun &) = delete;

    /// For Analyses::followRacyReads, after the last launch. If all that races is reads, this is a
    /// second run that repeats the same launches from the same state, and ends them when such a value is
    /// used. Else it is null.
    std::unique_ptr<AnalysisRun> followRacyReads();

    /// To be called if the launches of that one all finished without a finding.
    void excuseRacyReads();

    /// The outcome has only those findings that ended threads. `guests` watch this launch too.
    Result<LaunchOutcome> launch(const KernelCall &call, const std::stop_token &halt,
                                 std::span<sim::Observer *const> guests = {});

    /// Adds the other findings, the notes, the profiles and the traces to the outcome of all launches.
    void conclude(JobOutcome &total);

    // For one who makes the launches without launch().
    std::span<sim::Observer *const> observers() const { return m_observers; }
    FindingCollector &findings() { return m_findings; }

private:
    template <class T, class... Arguments>
    T *add(Arguments &&...arguments);

    sim::LoadedModule &m_module;
    std::vector<WatchedBuffer> m_buffers;
    FindingCollector m_findings;
    FindingCollector m_ignored; ///< For what is known already.
    std::vector<std::unique_ptr<sim::Observer>> m_owned;
    std::vector<sim::Observer *> m_observers{&m_findings, &m_ignored};
    RaceCheck *m_races = nullptr;
    CoverageCheck *m_coverage = nullptr;
    Profiler *m_profiler = nullptr;
    Tracer *m_tracer = nullptr;
};

} // namespace warpglass::analysis
