#pragma once

#include "core/sim/memory/Address.h"

#include <map>
#include <span>
#include <vector>

namespace warpglass::sim {

/// Host threads that all add to the same few counters, as in a histogram, would spend their time passing
/// cache lines around. Where blocks have no way of waiting for each other, each host thread therefore adds
/// to a private copy of a small buffer, and adds that to the buffer at the end, or when it touches the
/// buffer in any other way. No kernel can tell: whole numbers add up the same in any order.
class PendingSums
{
public:
    explicit PendingSums(std::span<const HostExtent> extents);

    /// The device's extents, but with those that have a copy left empty, so that no fast path reaches them.
    const HostExtent *extents() const { return m_masked.data(); }

    /// By allocation number, the copies to add 32-bit numbers to. Most are empty.
    const HostExtent *copies() const { return m_copies.data(); }

    /// Gives an allocation a copy, unless it is too large or has had one.
    void open(std::uint64_t number);

    void settle(std::uint32_t number);
    void settleAll();

private:
    std::span<const HostExtent> m_real;
    std::vector<HostExtent> m_masked;
    std::vector<HostExtent> m_copies;
    std::map<std::uint32_t, std::vector<std::uint32_t>> m_storage; ///< Empty once settled.
};

} // namespace warpglass::sim
