#pragma once

#include "core/analysis/FindingCollector.h"

namespace warpglass::analysis {

/// Reports the device runtime's calls that fail. A launch that fails in a kernel which never asks is a
/// finding.
class DeviceCallCheck : public sim::Observer
{
public:
    explicit DeviceCallCheck(FindingCollector &findings)
        : m_findings(findings)
    {}

    sim::Subscriptions subscriptions() const override { return {}; }
    void failingCall(const Context &context, const Op &op, unsigned lane, std::string_view code,
                     const std::string &cause) override;

private:
    FindingCollector &m_findings;
};

} // namespace warpglass::analysis
