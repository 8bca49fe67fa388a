#include "core/analysis/races/RemoteAccesses.h"

#include "core/sim/memory/AccessVerb.h"

#include <fmt/format.h>

namespace warpglass::analysis {

bool RemoteAccesses::check(const Context &context, const MemoryAccess &access, const WarpAccess &warpAccess)
{
    const sim::Block &owner = *access.owner;
    const bool isTooEarly = context.block->clusterPhase == 0;
    const bool isWrong = isTooEarly || owner.liveWarps == 0;
    for (const unsigned lane : LanesOf(access.lanes)) {
        const RemoteAccess remote{
            {warpAccess, lane}, context.block->clusterRank, access.addressOf(lane), access.elementBytes};
        if (isWrong) {
            report(context, owner, remote, isTooEarly);
        } else {
            m_unordered[owner][remote.access.thread()] = remote;
        }
    }
    return isWrong;
}

bool RemoteAccesses::checkExit(const Context &context, LaneMask lanes)
{
    const sim::Block &block = *context.block;
    auto &unordered = m_unordered[block];
    for (const unsigned lane : LanesOf(unordered.empty() ? 0 : lanes)) {
        std::erase_if(unordered, [&](const auto &entry) {
            return m_happensBefore.orderOf(entry.second.access, block, context.warp->index, lane)
                   != AccessOrder::Unordered;
        });
    }
    if (block.liveWarps != 1 || lanes != context.warp->live) {
        return false;
    }
    for (const auto &[thread, remote] : unordered) {
        report(context, block, remote, false);
    }
    return !unordered.empty();
}

void RemoteAccesses::report(const Context &context, const sim::Block &owner, const RemoteAccess &remote,
                            bool isTooEarly)
{
    // The threads that a fault has ended leave early.
    if (context.launch->hasFaulted()) {
        return;
    }
    const WarpAccess &warpAccess = remote.access.warpAccess;
    const ArrayElement element = elementAt(context, remote.address, remote.elementBytes);
    const auto describe = [&] {
        return FindingDetails{
            remote.access.thread(),
            fmt::format("{} {} in the shared memory of block {}, which may {} by then.",
                        sim::verbOf(warpAccess.kind), element.text(), toText(owner.index),
                        isTooEarly ? "not have started" : "have left"),
            fmt::format("Is a `cluster.sync()` missing before {}?", isTooEarly ? "this" : "the kernel's end"),
            element.index};
    };
    m_findings.add({FindingLevel::Finding, FindingKind::Race, warpAccess.line, LineId::None, element.name},
                   {sim::clusterOf(context)[remote.rank], warpAccess.warp, laneBit(remote.access.lane)},
                   describe);
}

} // namespace warpglass::analysis
