#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/barriers/BarrierBypasses.h"

namespace warpglass::analysis {

/// Finds threads that do not meet where they should: at a block's barrier, or at a warp collective.
/// It needs the branches as the user wrote them, and so a `-G` build.
class BarrierCheck : public sim::Observer
{
public:
    explicit BarrierCheck(FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override
    {
        return {.synchronisation = true, .instructions = true};
    }

    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    bool needsInstruction(const Context &context, const Op &op) override;
    void executing(const Context &context, const Op &op) override;
    bool needsSynchronisation(sim::SyncEvent::Kind kind) const override
    {
        return kind != sim::SyncEvent::Kind::Exit;
    }
    void synchronising(const Context &context, const Op &op, const sim::SyncEvent &event) override;

private:
    /// A branch with a turn that leads around a meeting place.
    struct Fork
    {
        sim::Slot predicate{};
        std::optional<std::uint32_t> turnIfSet;
        std::optional<std::uint32_t> turnIfClear;
    };

    /// A meeting place, with the calls that led to it.
    struct Path
    {
        bool isAligned = false;                        ///< All threads have to come to this very instruction.
        std::vector<std::vector<std::uint32_t>> turns; ///< Those that lead around it, and around each call.
    };

    struct Plan
    {
        explicit Plan(const sim::Kernel &kernel);

        BarrierBypasses bypasses;
        std::vector<std::optional<Fork>> forks;           ///< By pc.
        std::map<std::vector<std::uint32_t>, Path> paths; ///< By the place's pc, and those of the calls.
        std::vector<const Path *> pathsWithoutCalls;      ///< By pc, once met.
    };

    /// Lanes of one warp that came to a meeting place by the same calls.
    struct Arrival
    {
        unsigned warp = 0;
        LaneMask lanes = 0;
        LineId line = LineId::None;
        const Path *path = nullptr;
    };

    struct BlockState
    {
        std::vector<Row> turnsTaken; ///< How often, for each warp and each turn.
        std::vector<Arrival> arrivals;
    };

    const Path &pathOf(const sim::Kernel &kernel, const std::vector<std::uint32_t> &pcs);

    /// The first of the lanes, with those that came by the same calls.
    Arrival firstArrival(const Context &context, const Op &op, LaneMask lanes);
    bool haveAllMetAlike(const Context &context, std::span<const Arrival> arrivals) const;
    LaneMask lanesThatBypassed(const Context &context, const Arrival &waiting, unsigned warp) const;
    void checkBarrier(const Context &context, std::span<const Arrival> arrivals);
    void checkCollective(const Context &context, const Op &op, LaneMask present);
    void report(const Context &context, const FindingKey &findingKey, unsigned warp, LaneMask lanes,
                const std::function<std::string()> &action, std::string_view hint,
                std::optional<ThreadId> otherThread = {});

    FindingCollector &m_findings;
    std::map<const sim::Kernel *, Plan> m_plans;
    Plan *m_plan = nullptr;
    PerBlock<BlockState> m_blocks;
};

} // namespace warpglass::analysis
