#pragma once

#include "core/analysis/Findings.h"

namespace warpglass::analysis {

/// Notices a half that becomes infinite though all that it was made from was finite.
class HalfWatch : public sim::Observer
{
public:
    explicit HalfWatch(Findings &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override
    {
        return {.memory = true, .instructions = true, .floatResults = true};
    }

    void launchStarted(const sim::Launch &launch) override;
    void computedFloats(const Context &context, const Op &op) override;
    void accessing(const Context &context, const Op &op, const Touch &touch) override;

private:
    void report(const Context &context, const Op &op, LaneMask lanes);

    Findings &m_findings;
    std::map<const sim::Kernel *, std::vector<bool>> m_makesHalvesOfKernels;
    const std::vector<bool> *m_makesHalves = nullptr; ///< By pc.
};

} // namespace warpglass::analysis
