#pragma once

#include "core/analysis/races/CopiesInFlight.h"
#include "core/analysis/races/RaceStory.h"
#include "core/analysis/races/RacyReads.h"

namespace warpglass::analysis {

/// Finds accesses of two threads to the same bytes that nothing puts in order, whichever ran first.
class RaceCheck : public sim::Observer
{
public:
    /// `racyReads` is RacyReads() for one who wants takeRacyReads().
    explicit RaceCheck(Findings &findings, std::optional<RacyReads> racyReads = {})
        : m_findings(findings)
        , m_racyReads(std::move(racyReads))
    {}

    sim::Subscriptions subscriptions() const override { return {.memory = true, .synchronisation = true}; }

    void launchStarted(const sim::Launch &launch) override;
    void blockStarted(const sim::Block &block) override;
    void blockFinished(const sim::Block &block) override;
    void freeing(std::uint64_t heapAddress) override;
    void accessing(const Context &context, const Op &op, const Touch &touch) override;
    void synchronising(const Context &context, const Op &op, const sim::SyncEvent &event) override;
    void completingCopy(const Context &context, const sim::PendingCopy &copy) override;

    Time now() const { return m_causality.now(); }

    /// Nothing unless there were races, and each was between a read and a write.
    std::optional<RacyReads> takeRacyReads();

private:
    struct Postponed
    {
        Touch touch;
        Deed deed;
    };

    /// Between two barriers, most shared arrays are only read, or only updated atomically. Such accesses
    /// cannot clash with each other, so they wait here, and mostly are dropped unseen.
    struct Backlog
    {
        std::optional<AccessKind> kind; ///< Of all accesses since the barrier.
        bool isClosed = false;          ///< There has been one of another kind.
        std::vector<Postponed> accesses;
    };

    struct SharedMemory
    {
        Ledger ledger;
        std::vector<Backlog> backlogs; ///< By variable.
        CopiesInFlight copies;

        void forget();
    };

    void remember(const sim::Block &block, const Touch &touch, const Deed &deed);
    void settle(ClashingAccess access);
    void addRacyReads(const ClashingAccess &access);
    bool postpone(const sim::Block &block, const Touch &touch, const Deed &deed);
    void hear(Ledger &ledger, const sim::Block &block, const Touch &touch, const Deed &deed);
    void giveUp(std::string_view reason);
    void noteUnchecked(std::string_view reason);

    Findings &m_findings;
    Causality m_causality;
    Ledger m_global;
    Seats<SharedMemory> m_shared;
    std::size_t m_sharedVariables = 0;
    std::map<const sim::Kernel *, std::vector<Traits>> m_traitsOfKernels;
    const Traits *m_traits = nullptr; ///< By pc.
    std::optional<RacyReads> m_racyReads;
    std::vector<Clash> m_clashes;
    bool m_hasGivenUp = false;
    bool m_isIncomplete = false;
};

} // namespace warpglass::analysis
