#pragma once

#include "core/analysis/races/AsyncHazards.h"
#include "core/analysis/races/CopiesInFlight.h"
#include "core/analysis/races/GridRaces.h"
#include "core/analysis/races/RaceReport.h"
#include "core/analysis/races/RacyReads.h"
#include "core/analysis/races/RemoteAccesses.h"

namespace warpglass::analysis {

/// Finds accesses of two threads to the same bytes that nothing puts in order, whichever ran first: a
/// happens-before race detector with shadow memory, as ThreadSanitizer is.
class RaceCheck : public sim::Observer
{
public:
    /// `racyReads` is RacyReads() for one who wants takeRacyReads().
    explicit RaceCheck(FindingCollector &findings, std::optional<RacyReads> racyReads = {})
        : m_findings(findings)
        , m_racyReads(std::move(racyReads))
    {}

    sim::Subscriptions subscriptions() const override { return {.memory = true, .synchronisation = true}; }

    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    void blockFinished(const sim::Block &block) override;
    void freeing(std::uint64_t address) override;
    void accessing(const Context &context, const Op &op, const MemoryAccess &memoryAccess) override;
    bool needsSynchronisation(sim::SyncEvent::Kind kind) const override;
    void synchronising(const Context &context, const Op &op, const sim::SyncEvent &event) override;
    void completingCopy(const Context &context, const sim::PendingCopy &copy) override;
    void startingAsync(const Context &context, const Op &op, const sim::AsyncOperation &operation) override;
    void completingRead(const Context &context, const MemoryAccess &memoryAccess) override;
    void misusingAccumulator(const Context &context, const Op &op,
                             const sim::AsyncOperation *product) override;

    LogicalTime now() const { return m_happensBefore.now(); }

    /// Nothing unless there were races, and each was between a read and a write.
    std::optional<RacyReads> takeRacyReads();

private:
    struct Postponed
    {
        MemoryAccess memoryAccess;
        WarpAccess warpAccess;
    };

    /// Between two barriers, most shared arrays are only read, or only updated atomically. Such accesses
    /// cannot conflict with each other, so they wait here, and mostly are dropped unseen.
    struct Backlog
    {
        std::vector<Postponed> accesses; ///< Since the barrier, and all of one kind.
        bool isClosed = false;           ///< There has been one of another kind.
    };

    struct SharedMemory
    {
        ShadowMemory shadowMemory;
        std::vector<Backlog> backlogs; ///< By variable.
        CopiesInFlight copies;

        void forget();
    };

    void remember(const sim::Block &block, const MemoryAccess &memoryAccess, const WarpAccess &warpAccess);
    bool checkLifetimes(const Context &context, const Op &op, const MemoryAccess &memoryAccess,
                        const WarpAccess &warpAccess);
    bool checkCopies(const Context &context, const MemoryAccess &memoryAccess, const WarpAccess &warpAccess);
    void noteDefect(bool isFound);
    void report(ConflictingAccess access);
    void addRacyReads(const ConflictingAccess &access);
    bool postpone(const sim::Block &block, const MemoryAccess &memoryAccess, const WarpAccess &warpAccess);
    void searchConflicts(ShadowMemory &shadowMemory, const sim::Block &block,
                         const MemoryAccess &memoryAccess, const WarpAccess &warpAccess);
    void giveUp(std::string_view reason);
    void noteUnchecked(std::string_view reason);

    FindingCollector &m_findings;
    HappensBefore m_happensBefore;
    AsyncHazards m_asyncHazards{m_findings};
    RemoteAccesses m_remoteAccesses{m_findings, m_happensBefore};
    GridRaces m_gridRaces{m_findings};
    ShadowMemory m_global;
    PerBlock<SharedMemory> m_shared;
    std::size_t m_sharedVariables = 0;
    bool m_hasPartialBarriers = false;
    bool m_hasClusters = false; ///< Then a block's barrier does not order all that touches its shared memory.
    bool m_hasAsyncOperations = false;
    std::map<std::pair<const sim::Kernel *, bool>, std::vector<InstructionTraits>> m_traitsOfKernels;
    const InstructionTraits *m_traits = nullptr; ///< By pc.
    std::optional<RacyReads> m_racyReads;
    std::vector<Conflict> m_conflicts;
    bool m_hasGivenUp = false;
    bool m_isIncomplete = false;
};

} // namespace warpglass::analysis
