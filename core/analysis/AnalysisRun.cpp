#include "core/analysis/AnalysisRun.h"

#include "core/analysis/barriers/BarrierCheck.h"
#include "core/analysis/notes/ArithmeticCheck.h"
#include "core/analysis/notes/CoverageCheck.h"
#include "core/analysis/notes/FormatCheck.h"
#include "core/analysis/notes/HalfOverflowCheck.h"
#include "core/analysis/profile/Profiler.h"
#include "core/analysis/profile/Tracer.h"
#include "core/analysis/races/AliasCheck.h"
#include "core/analysis/races/RaceCheck.h"
#include "core/analysis/unset/UnsetCheck.h"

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

struct AnalysisRun::Observers
{
    template <class T, class... Arguments>
    T *add(Arguments &&...arguments)
    {
        auto observer = std::make_unique<T>(std::forward<Arguments>(arguments)...);
        T *added = observer.get();
        all.push_back(added);
        owned.push_back(std::move(observer));
        return added;
    }

    FindingCollector findings;
    FindingCollector ignored; ///< For what is known already.
    std::vector<std::unique_ptr<sim::Observer>> owned;
    std::vector<sim::Observer *> all{&findings, &ignored};
    RaceCheck *races = nullptr;
    CoverageCheck *coverage = nullptr;
    Profiler *profiler = nullptr;
    Tracer *tracer = nullptr;
};

AnalysisRun::AnalysisRun(sim::LoadedModule &module, Analyses analyses, std::vector<WatchedBuffer> buffers,
                         std::size_t launchCount)
    : m_module(module)
    , m_buffers(std::move(buffers))
    , m_observers(std::make_unique<Observers>())
{
    Observers &observers = *m_observers;
    if (analyses.check) {
        observers.races = observers.add<RaceCheck>(
            observers.findings, analyses.followRacyReads ? std::optional(RacyReads()) : std::nullopt);
        observers.add<FormatCheck>(observers.findings);
        observers.coverage = observers.add<CoverageCheck>(m_buffers);
    }
    if (analyses.check && module.program().debug) {
        observers.add<UnsetCheck>(observers.findings, m_buffers);
        observers.add<BarrierCheck>(observers.findings);
        observers.add<AliasCheck>(observers.findings);
        observers.add<ArithmeticCheck>(observers.findings);
        observers.add<HalfOverflowCheck>(observers.findings);
    }
    if (analyses.profile) {
        observers.profiler = observers.add<Profiler>();
    }
    if (analyses.trace) {
        observers.tracer = observers.add<Tracer>(m_buffers, launchCount);
    }
}

AnalysisRun::~AnalysisRun() = default;

/// A racy read gives an undefined value, so the check for those can follow it. A second search for races
/// keeps the same time as the first did.
std::unique_ptr<AnalysisRun> AnalysisRun::followRacyReads()
{
    std::optional<RacyReads> reads = m_observers->races ? m_observers->races->takeRacyReads() : std::nullopt;
    if (!reads) {
        return nullptr;
    }
    auto second = std::make_unique<AnalysisRun>(m_module, Analyses(), m_buffers);
    Observers &observers = *second->m_observers;
    auto racyLanes = [&observers, reads = std::move(*reads)](const Context &context,
                                                             const MemoryAccess &access) {
        return reads.racyLanes(context, access, observers.races->now());
    };
    observers.add<UnsetCheck>(observers.findings, second->m_buffers, std::move(racyLanes));
    observers.races = observers.add<RaceCheck>(observers.ignored);
    observers.add<EarlyEnd>(observers.findings);
    return second;
}

void AnalysisRun::excuseRacyReads()
{
    m_observers->findings.demote(FindingKind::Race, FindingKind::DiscardedRead,
                                 "The value that is read reaches no result, so that does no harm here.");
}

Result<LaunchOutcome> AnalysisRun::launch(const KernelCall &call, const std::stop_token &halt)
{
    sim::ObserverList observerList(m_observers->all);
    if (!m_kernels.contains(call.symbol)) {
        const sim::Subscriptions events = observerList.subscriptions();
        auto kernel = m_module.decode(call.symbol, {.literal = events.instructions, .events = events});
        WARPGLASS_TRY(kernel);
        m_kernels[call.symbol] = std::move(*kernel);
    }
    return m_module.launch(m_kernels[call.symbol], call, halt, std::move(observerList));
}

std::span<sim::Observer *const> AnalysisRun::observers() const
{
    return m_observers->all;
}

FindingCollector &AnalysisRun::findings()
{
    return m_observers->findings;
}

void AnalysisRun::conclude(JobOutcome &total)
{
    m_observers->findings.writeTo(total);
    if (m_observers->coverage && total.end == LaunchEnd::Finished) {
        std::ranges::move(m_observers->coverage->notes(), std::back_inserter(total.notes));
    }
    if (m_observers->coverage) {
        total.written = m_observers->coverage->writtenBytes();
    }
    if (m_observers->profiler) {
        total.profile.emplace();
    }
    for (std::uint32_t index = 0; index < total.launches.size(); ++index) {
        LaunchRecord &launch = total.launches[index];
        if (m_observers->profiler) {
            launch.profile = m_observers->profiler->profile(index);
            *total.profile += *launch.profile;
            std::ranges::move(m_observers->profiler->advice(index), std::back_inserter(total.notes));
        }
        if (m_observers->tracer) {
            launch.trace = m_observers->tracer->trace(index);
        }
    }
}

} // namespace warpglass::analysis
