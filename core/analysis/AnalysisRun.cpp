#include "core/analysis/AnalysisRun.h"

#include "core/analysis/barriers/BarrierCheck.h"
#include "core/analysis/notes/ArithmeticCheck.h"
#include "core/analysis/notes/CoverageCheck.h"
#include "core/analysis/notes/DeviceCallCheck.h"
#include "core/analysis/notes/FormatCheck.h"
#include "core/analysis/notes/HalfOverflowCheck.h"
#include "core/analysis/profile/Profiler.h"
#include "core/analysis/profile/Tracer.h"
#include "core/analysis/races/AliasCheck.h"
#include "core/analysis/races/RaceCheck.h"
#include "core/analysis/unset/UnsetCheck.h"
#include "core/base/Containers.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

/// Ends a launch when the first thread finishes after a finding.
class EarlyEnd : public sim::Observer
{
public:
    explicit EarlyEnd(const FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override { return {.synchronisation = true}; }

    void synchronising(const Context &context, const Op & /*op*/, const sim::SyncEvent &event) override
    {
        if (event.kind == sim::SyncEvent::Kind::Exit && m_findings.hasFindings()) {
            context.launch->end();
        }
    }

private:
    const FindingCollector &m_findings;
};

} // namespace

template <class T, class... Arguments>
T *AnalysisRun::add(Arguments &&...arguments)
{
    auto observer = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    T *added = observer.get();
    m_observers.push_back(added);
    m_owned.push_back(std::move(observer));
    return added;
}

AnalysisRun::AnalysisRun(sim::LoadedModule &module, Analyses analyses, std::vector<WatchedBuffer> buffers,
                         std::size_t launchCount)
    : m_module(module)
    , m_buffers(std::move(buffers))
{
    if (analyses.check) {
        m_races =
            add<RaceCheck>(m_findings, analyses.followRacyReads ? std::optional(RacyReads()) : std::nullopt);
        add<FormatCheck>(m_findings);
        add<DeviceCallCheck>(m_findings);
    }
    if (analyses.check && analyses.followWrites) {
        m_coverage = add<CoverageCheck>(m_buffers);
    }
    if (analyses.check && module.program().debug) {
        add<UnsetCheck>(m_findings, m_buffers);
        add<BarrierCheck>(m_findings);
        add<AliasCheck>(m_findings);
        add<ArithmeticCheck>(m_findings);
        add<HalfOverflowCheck>(m_findings);
    }
    if (analyses.profile) {
        m_profiler = add<Profiler>();
    }
    if (analyses.trace) {
        m_tracer = add<Tracer>(m_buffers, launchCount);
    }
}

/// A racy read gives an undefined value, so the check for those can follow it. A second search for races
/// keeps the same time as the first did.
std::unique_ptr<AnalysisRun> AnalysisRun::followRacyReads()
{
    std::optional<RacyReads> reads = m_races ? m_races->takeRacyReads() : std::nullopt;
    if (!reads) {
        return nullptr;
    }
    auto second = std::make_unique<AnalysisRun>(m_module, Analyses(), m_buffers);
    auto racyLanes = [&races = second->m_races, reads = std::move(*reads)](const Context &context,
                                                                           const MemoryAccess &access) {
        return reads.racyLanes(context, access, races->now());
    };
    second->add<UnsetCheck>(second->m_findings, second->m_buffers, std::move(racyLanes));
    second->m_races = second->add<RaceCheck>(second->m_ignored);
    second->add<EarlyEnd>(second->m_findings);
    return second;
}

void AnalysisRun::excuseRacyReads()
{
    m_findings.demote(FindingKind::Race, FindingKind::DiscardedRead,
                      "The value that is read reaches no result, so that does no harm here.");
}

Result<LaunchOutcome> AnalysisRun::launch(const KernelCall &call, const std::stop_token &halt,
                                          std::span<sim::Observer *const> guests)
{
    std::vector<sim::Observer *> observers(guests.begin(), guests.end());
    observers.insert(observers.end(), m_observers.begin(), m_observers.end());
    sim::ObserverList observerList(observers);
    const auto kernel = m_module.kernel(call.symbol, observerList.subscriptions());
    WARPGLASS_TRY(kernel);
    return m_module.launch(**kernel, call, halt, std::move(observerList));
}

void AnalysisRun::conclude(JobOutcome &total)
{
    m_findings.writeTo(total);
    if (m_coverage && total.end == LaunchEnd::Finished) {
        appendTo(total.notes, m_coverage->notes());
    }
    if (m_coverage) {
        total.written = m_coverage->writtenBytes();
    }
    if (m_profiler) {
        total.profile.emplace();
    }
    for (std::uint32_t index = 0; index < total.launches.size(); ++index) {
        LaunchRecord &launch = total.launches[index];
        if (m_profiler) {
            launch.profile = m_profiler->profile(index);
            *total.profile += *launch.profile;
            appendTo(total.notes, m_profiler->advice(index));
        }
        if (m_tracer) {
            m_tracer->writeTo(launch, index);
        }
    }
}

} // namespace warpglass::analysis
