#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/notes/Operands.h"

namespace warpglass::analysis {

/// Notices a half that becomes infinite though all that it was made from was finite.
class HalfOverflowCheck : public sim::Observer
{
public:
    explicit HalfOverflowCheck(FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override
    {
        return {.memory = true, .instructions = true, .floatResults = true};
    }

    void launchStarted(const sim::LaunchState &launch) override;
    bool needsInstruction(const Context & /*context*/, const Op & /*op*/) override { return false; }
    void computedFloats(const Context &context, const Op &op) override;
    bool needsAccesses(AccessKind kind) const override { return kind == AccessKind::Atomic; }
    void accessing(const Context &context, const Op &op, const MemoryAccess &access) override;

private:
    void report(const Context &context, const Op &op, LaneMask lanes);

    FindingCollector &m_findings;
    MarkedOps m_makesHalvesOfKernels;
    const std::vector<bool> *m_makesHalves = nullptr; ///< By pc.
};

} // namespace warpglass::analysis
