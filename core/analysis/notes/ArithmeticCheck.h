#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/notes/Operands.h"

namespace warpglass::analysis {

/// Notices what a GPU does without complaint: integer division by zero, and the making of a NaN.
class ArithmeticCheck : public sim::Observer
{
public:
    explicit ArithmeticCheck(FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override { return {.instructions = true, .floatResults = true}; }

    void launchStarted(const sim::LaunchState &launch) override;
    bool needsInstruction(const Context &context, const Op &op) override;
    void executing(const Context &context, const Op &op) override;
    void computedFloats(const Context &context, const Op &op) override;

private:
    FindingCollector &m_findings;
    MarkedOps m_divisionsOfKernels;
    const std::vector<bool> *m_divisions = nullptr; ///< By pc.
    bool m_hasSeenNan = false;
};

/// For Observer::computedFloats(): the lanes in which the instruction's result is a NaN.
LaneMask lanesThatGotNan(const Context &context, const Op &op);

} // namespace warpglass::analysis
