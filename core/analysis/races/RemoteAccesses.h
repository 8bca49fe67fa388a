#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/races/HappensBefore.h"

namespace warpglass::analysis {

/// Sees to it that a block is sure to have started, and not to have left, whenever another block of its
/// cluster touches its shared memory. The functions that return a bool say whether they have reported
/// something.
class RemoteAccesses
{
public:
    RemoteAccesses(FindingCollector &findings, const HappensBefore &happensBefore)
        : m_findings(findings)
        , m_happensBefore(happensBefore)
    {}

    void startBlock(const sim::Block &block) { m_unordered.take(block).clear(); }

    /// For an access to another block's memory.
    bool check(const Context &context, const MemoryAccess &access, const WarpAccess &warpAccess);

    bool checkExit(const Context &context, LaneMask lanes);

private:
    struct RemoteAccess
    {
        LaneAccess access;
        std::uint32_t rank = 0;    ///< Of the block that made it.
        std::uint64_t address = 0; ///< As the owner has it.
        std::uint8_t elementBytes = 0;
    };

    void report(const Context &context, const sim::Block &owner, const RemoteAccess &remote, bool isTooEarly);

    FindingCollector &m_findings;
    const HappensBefore &m_happensBefore;

    /// For each block, every other thread's latest access that none of its finished threads has followed.
    PerBlock<std::map<ThreadId, RemoteAccess>> m_unordered;
};

} // namespace warpglass::analysis
