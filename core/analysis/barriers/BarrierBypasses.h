#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

/// One way out of a conditional branch.
struct BranchEdge
{
    InstructionSite branch;
    bool isTaken = false;

    auto operator<=>(const BranchEdge &) const = default;
};

/// The turns by which a thread gives up its chance of reaching a meeting place, in this round of a loop or
/// for good, and has other work ahead of it. A meeting place is a barrier, a warp collective, or a call that
/// may lead to one.
///
/// Threads that meet as they should have all taken such turns equally often.
struct BarrierBypasses
{
    explicit BarrierBypasses(const sim::Kernel &kernel);

    std::map<BranchEdge, std::uint32_t> turns; ///< Numbered from 0.
    std::map<InstructionSite, std::vector<std::uint32_t>>
        around; ///< The turns that lead around each meeting place.
};

} // namespace warpglass::analysis
