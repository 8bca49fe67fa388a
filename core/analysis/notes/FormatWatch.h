#pragma once

#include "core/analysis/Findings.h"

namespace warpglass::analysis {

/// Notices the conversions of `printf` that the simulator knows from C, and that a GPU garbles.
class FormatWatch : public sim::Observer
{
public:
    explicit FormatWatch(Findings &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override { return {}; }
    void printingUnsupported(const Context &context, const Op &op, unsigned lane,
                             std::string_view conversion) override;

private:
    Findings &m_findings;
};

} // namespace warpglass::analysis
