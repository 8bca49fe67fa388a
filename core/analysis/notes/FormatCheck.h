#pragma once

#include "core/analysis/FindingCollector.h"

namespace warpglass::analysis {

/// Notices the conversions of `printf` that the simulator knows from C, and that a GPU garbles.
class FormatCheck : public sim::Observer
{
public:
    explicit FormatCheck(FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override { return {}; }
    void printingUnsupported(const Context &context, const Op &op, unsigned lane,
                             std::string_view conversion) override;

private:
    FindingCollector &m_findings;
};

} // namespace warpglass::analysis
