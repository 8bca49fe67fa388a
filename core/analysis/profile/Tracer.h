#pragma once

#include "core/analysis/profile/AccessCost.h"

namespace warpglass::analysis {

/// Keeps the Trace of the latest launch, within the limits in Trace.h.
class Tracer : public sim::Observer
{
public:
    explicit Tracer(std::span<const WatchedBuffer> buffers)
        : m_buffers(buffers)
    {}

    sim::Subscriptions subscriptions() const override { return {.memory = true, .divergence = true}; }

    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    void faulting(const Context &context, LaneMask lanes) override;
    void diverging(const Context &context, const Op &op, LaneMask taken) override;
    void accessing(const Context &context, const Op &op, const MemoryAccess &memoryAccess) override;

    Trace takeTrace() { return std::move(m_trace); }

private:
    struct InstructionSite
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

    std::uint64_t numberOfWarp(const Context &context) const;
    void mark(std::vector<std::uint32_t> &warps, const Context &context, LaneMask lanes) const;
    void keepAccess(const Context &context, const Op &op, const MemoryAccess &memoryAccess);
    void countElements(const Context &context, const MemoryAccess &memoryAccess);
    const Touched &touchedBuffer(const Context &context, std::uint32_t allocation);

    std::span<const WatchedBuffer> m_buffers;
    Trace m_trace;
    std::uint64_t m_warpsPerBlock = 0;
    std::vector<std::unique_ptr<InstructionSite>> m_sites; ///< By pc.
    std::map<std::uint32_t, Touched> m_touched;            ///< By allocation.
};

} // namespace warpglass::analysis
