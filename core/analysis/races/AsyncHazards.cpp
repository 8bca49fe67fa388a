#include "core/analysis/races/AsyncHazards.h"

#include "core/sim/memory/AccessVerb.h"

#include <fmt/format.h>

namespace warpglass::analysis {
namespace {

using sim::AsyncFootprint;
using sim::AsyncOperation;

std::string_view nounOf(const AsyncOperation &operation)
{
    return operation.kind == AsyncOperation::Kind::Product ? "`wgmma`" : "bulk copy";
}

std::string_view waitHintFor(const AsyncOperation &pending, bool isStillReading)
{
    switch (pending.kind) {
    case AsyncOperation::Kind::Load:
        return "It is over only when a thread has waited for its mbarrier. Is the wait missing, is it for "
               "another phase, or does the barrier expect too few bytes?";
    case AsyncOperation::Kind::Store:
        return isStillReading
                   ? "Its thread has to commit it and wait with `cp.async.bulk.wait_group.read` first."
                   : "Its thread has to commit it and wait with `cp.async.bulk.wait_group`, without `.read`.";
    default:
        return "It reads until `wgmma.wait_group`. Is the commit or the wait missing, or does that leave "
               "this group pending?";
    }
}

std::size_t chunkOf(std::uint64_t address)
{
    return (address & sim::address::sharedOffsetMask) / bulkChunkBytes;
}

} // namespace

void AsyncHazards::startBlock(const sim::Block &block)
{
    m_proxies.take(block) = {std::vector<GenericWrite>(block.shared.size() * sizeof(Row) / bulkChunkBytes)};
}

void AsyncHazards::synchronise(const Context &context, const sim::SyncEvent &event)
{
    using enum sim::SyncEvent::Kind;
    ProxyState &proxy = m_proxies[*context.block];
    if (event.kind == ProxyFence) {
        proxy.fencedForWarp[context.warp->index] = m_now;
        proxy.fencedForAll = proxy.synchronised;
    } else if (event.kind == BarrierRelease || event.kind == ClusterDeparture) {
        proxy.synchronised = m_now;
    }
}

/// `overlapWith(footprint)` gives the address that the intrusion has in common with it.
template <class Overlap>
bool AsyncHazards::checkAgainstPending(const Context &context, const Op &op, const Intrusion &intrusion,
                                       const Overlap &overlapWith)
{
    for (const sim::Block &block : sim::clusterOf(context)) {
        for (const AsyncOperation &pending : block.asyncOperations) {
            const std::optional<std::uint64_t> written =
                pending.isReduction ? std::nullopt : overlapWith(pending.writes);
            const std::optional<std::uint64_t> address =
                written || !intrusion.writes ? written : overlapWith(pending.reads);
            if (!address) {
                continue;
            }
            const unsigned lane = firstLane(intrusion.lanes);
            const ArrayElement element = elementAt(context, *address, intrusion.elementBytes);
            const auto describe = [&] {
                return FindingDetails{
                    threadOf(context, lane),
                    fmt::format("{} {} while the {} that {} began at {} could still {} it.", intrusion.action,
                                element.text(), nounOf(pending), threadText(context, pending.thread),
                                lineText(context, pending.line), written ? "write" : "read"),
                    std::string(waitHintFor(pending, !written)), element.index, pending.thread};
            };
            m_findings.addRace(context, intrusion.lanes, lineAt(context, op, lane), pending.line,
                               element.name, describe, FindingCollector::fullInsight);
            return true;
        }
    }
    return false;
}

bool AsyncHazards::checkAccess(const Context &context, const Op &op, const MemoryAccess &access,
                               AccessTraits traits)
{
    if (access.isShared() && access.kind == AccessKind::Write && access.owner == nullptr) {
        noteWrite(context, op, access, traits.isCopy);
    } else if (access.ordering != sim::Ordering::Plain) {
        m_proxies[*context.block].synchronised = m_now;
    }
    const auto isIdle = [](const sim::Block &block) { return block.asyncOperations.empty(); };
    if (traits.isBarrier || std::ranges::all_of(sim::clusterOf(context), isIdle)) {
        return false;
    }
    const std::uint32_t rank = ownerOf(context, access).clusterRank;
    Intrusion intrusion{std::string(sim::verbOf(access.kind)), access.kind != AccessKind::Read, 0,
                        access.elementBytes};
    bool isFound = false;
    for (const unsigned lane : LanesOf(access.lanes)) {
        intrusion.lanes = laneBit(lane);
        isFound |= checkAgainstPending(context, op, intrusion, [&](const AsyncFootprint &footprint) {
            return footprint.overlap({access.addressOf(lane), access.bytes}, rank);
        });
    }
    return isFound;
}

/// The PTX ISA counts `cp.async` to the generic proxy, but NVIDIA's own CuTe tutorials feed `wgmma` from it
/// without a fence.
void AsyncHazards::noteWrite(const Context &context, const Op &op, const MemoryAccess &access, bool isCopy)
{
    const LineId line = lineAt(context, op, firstLane(access.lanes));
    ++m_now;
    for (const unsigned lane : LanesOf(access.lanes)) {
        m_proxies[*context.block].writes[chunkOf(access.addressOf(lane))] = {isCopy ? 0 : m_now, line,
                                                                             threadOf(context, lane).thread};
    }
}

bool AsyncHazards::checkStart(const Context &context, const Op &op, const AsyncOperation &operation)
{
    const LaneMask lane = laneBit(operation.thread.lane());
    const auto check = [&](const AsyncFootprint &own, std::string_view does, bool writes) {
        return checkAgainstPending(
            context, op, {fmt::format("began a {} that {}", nounOf(operation), does), writes, lane},
            [&own](const AsyncFootprint &footprint) { return footprint.overlap(own); });
    };
    const bool isFound = check(operation.reads, "reads", false) || check(operation.writes, "writes", true)
                         || checkProxyFences(context, operation);
    if (operation.writes.isShared()) {
        std::vector<GenericWrite> &writes = m_proxies[sim::clusterOf(context)[operation.writes.rank]].writes;
        for (const sim::AsyncSpan &span : operation.writes.spans) {
            std::ranges::fill(std::span(writes).subspan(chunkOf(span.address), span.bytes / bulkChunkBytes),
                              GenericWrite());
        }
    }
    return isFound;
}

bool AsyncHazards::checkProxyFences(const Context &context, const AsyncOperation &operation)
{
    const ProxyState &proxy = m_proxies[*context.block];
    for (const sim::AsyncSpan &span :
         operation.reads.isShared() ? operation.reads.spans : std::span<const sim::AsyncSpan>()) {
        for (std::uint64_t address = span.address; address < span.end(); address += bulkChunkBytes) {
            const GenericWrite &write = proxy.writes[chunkOf(address)];
            if (write.time <= std::max(proxy.fencedForAll, proxy.fencedForWarp[write.thread / warpSize])) {
                continue;
            }
            const ArrayElement element = elementAt(context, address, 4);
            const ThreadId writer{context.block->number, write.thread};
            const auto describe = [&] {
                return FindingDetails{
                    operation.thread,
                    fmt::format(
                        "began a {} that reads {}, which {} wrote at {}, with no proxy fence between.",
                        nounOf(operation), element.text(), threadText(context, writer),
                        lineText(context, write.line)),
                    "It goes to shared memory by another way than threads do, and a barrier does not reach "
                    "it. Put a `fence.proxy.async` after the writes, before the barrier.",
                    element.index, writer};
            };
            m_findings.addRace(context, laneBit(operation.thread.lane()), operation.line, write.line,
                               element.name, describe);
            return true;
        }
    }
    return false;
}

void AsyncHazards::reportAccumulator(const Context &context, const Op &op, const AsyncOperation *product)
{
    const unsigned lane = firstLane(context.active);
    const auto describe = [&]() -> FindingDetails {
        if (product == nullptr) {
            return {threadOf(context, lane), "began its first `wgmma` with no `wgmma.fence` before it.",
                    "That fence puts what threads wrote to the accumulators before the product."};
        }
        return {threadOf(context, lane),
                fmt::format("used an accumulator of the `wgmma` at {}, which was still pending.",
                            lineText(context, product->line)),
                "Its results are there only after `wgmma.commit_group` and a `wgmma.wait_group` that leaves "
                "fewer groups pending."};
    };
    m_findings.addRace(context, context.active, lineAt(context, op, lane),
                       product != nullptr ? product->line : LineId::None, {}, describe);
}

} // namespace warpglass::analysis
