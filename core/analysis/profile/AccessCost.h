#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

/// What an access takes: sectors of global memory, or wavefronts of shared memory.
struct AccessCost
{
    std::uint32_t actual = 0;
    std::uint32_t least = 0; ///< If the same lanes had their bytes in the best places.
    std::uint32_t lanes = 0; ///< A count.
};

/// As Nsight Compute counts on compute capability 9.0.
AccessCost costOf(const MemoryAccess &access);

/// An instruction's accesses mostly repeat one pattern, from one warp to the next.
class AccessCostCache
{
public:
    AccessCost costOf(const MemoryAccess &access)
    {
        if (access.runLength != 0 && (access.bytes <= bankBytes || !access.isShared())) {
            return costOfRun(access);
        }
        const std::uint32_t form = formOf(access);
        if (form != m_form || access.lanes != m_lanes || differs(access.steps)) {
            m_form = form;
            m_lanes = access.lanes;
            m_steps = access.steps;
            m_cost = analysis::costOf(access);
        }
        return m_cost;
    }

private:
    static AccessCost costOfRun(const MemoryAccess &access)
    {
        if (access.isShared()) {
            return {1, 1, access.runLength};
        }
        const std::uint32_t bytes = access.runLength * access.bytes;
        const std::uint32_t lead = (access.region.start + access.first) % sectorBytes;
        return {(lead + bytes + sectorBytes - 1) / sectorBytes, (bytes + sectorBytes - 1) / sectorBytes,
                access.runLength};
    }

    /// All that matters besides the lanes and their steps.
    static std::uint32_t formOf(const MemoryAccess &access)
    {
        const std::uint32_t phase =
            (access.region.start + access.first) % (access.isShared() ? bankBytes : sectorBytes);
        return phase << 16 | access.bytes << 8 | static_cast<unsigned>(access.kind) << 2
               | (access.isShared() ? 2 : 0);
    }

    bool differs(const Row &steps) const
    {
        std::uint32_t differences = 0;
        for (unsigned lane = 0; lane < warpSize; ++lane) {
            differences |= steps[lane] ^ m_steps[lane];
        }
        return differences != 0;
    }

    std::uint32_t m_form = 0;
    LaneMask m_lanes = 0;
    AccessCost m_cost;
    Row m_steps{};
};

} // namespace warpglass::analysis
