#pragma once

#include "core/analysis/profile/AccessCost.h"
#include "core/model/JobOutcome.h"

namespace warpglass::analysis {

/// Keeps a Trace of each grid in each launch's latest round, within the limits in Trace.h.
class Tracer : public sim::Observer
{
public:
    Tracer(std::span<const WatchedBuffer> buffers, std::size_t launchCount)
        : m_buffers(buffers)
        , m_launches(launchCount)
    {}

    sim::Subscriptions subscriptions() const override { return {.memory = true, .divergence = true}; }

    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    void faulting(const Context &context, LaneMask lanes) override;
    void diverging(const Context &context, const Op &op, LaneMask taken) override;
    void accessing(const Context &context, const Op &op, const MemoryAccess &memoryAccess) override;

    void usingMatrices(const Context &context, const Op &op,
                       const std::function<std::vector<MatrixLayout>()> &describe) override;

    /// Gives a launch's record its traces, by LaunchId::index.
    void writeTo(LaunchRecord &record, std::uint32_t launch) const;

private:
    struct SiteState
    {
        AccessCostCache memo;
        std::optional<std::size_t> worst; ///< Into Trace::worstAccesses.
        std::vector<bool> tracedWarps;
    };

    struct Touched
    {
        std::optional<std::size_t> place; ///< Into Trace::buffers.
        std::uint64_t elementBytes = 1;
    };

    /// The current grid's share of a limit.
    std::size_t shareOf(std::size_t limit) const;
    std::uint64_t numberOfWarp(const Context &context) const;
    void mark(std::vector<std::uint32_t> &warps, const Context &context, LaneMask lanes) const;
    void keepAccess(const Context &context, const Op &op, const MemoryAccess &memoryAccess);
    void countElements(const Context &context, const MemoryAccess &memoryAccess);
    const Touched &touchedBuffer(const Context &context, std::uint32_t allocation);

    std::span<const WatchedBuffer> m_buffers;
    std::vector<LaunchRecord> m_launches; ///< With nothing but their traces.
    std::shared_ptr<Trace> m_trace;       ///< Of the current grid.
    std::uint64_t m_warpsPerBlock = 0;
    std::vector<std::unique_ptr<SiteState>> m_sites; ///< By pc.
    std::vector<bool> m_hasLayouts;                  ///< Likewise.
    std::map<std::uint32_t, Touched> m_touched;      ///< By allocation.
};

} // namespace warpglass::analysis
