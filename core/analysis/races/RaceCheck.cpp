#include "core/analysis/races/RaceCheck.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::analysis {
namespace {

constexpr std::size_t maxBacklog = 1024;

} // namespace

void RaceCheck::SharedMemory::forget()
{
    ledger.forget();
    for (Backlog &backlog : backlogs) {
        backlog.kind.reset();
        backlog.isClosed = false;
        backlog.accesses.clear();
    }
}

void RaceCheck::launchStarted(const sim::Launch &launch)
{
    m_causality.startLaunch();
    m_global.forget();
    m_shared.clear();
    const sim::Kernel &kernel = launch.kernel();
    m_sharedVariables = kernel.sharedVariables.size();
    std::vector<Traits> &traits = m_traitsOfKernels[&kernel];
    if (traits.empty()) {
        traits = traitsOf(kernel);
    }
    m_traits = traits.data();
}

void RaceCheck::blockStarted(const sim::Block &block)
{
    m_causality.startBlock(block);
    SharedMemory &shared = m_shared.take(block);
    shared.backlogs.resize(m_sharedVariables);
    shared.copies.clear();
    shared.forget();
}

void RaceCheck::blockFinished(const sim::Block &block)
{
    m_causality.finishBlock(block);
}

void RaceCheck::freeing(std::uint64_t heapAddress)
{
    m_global.dropHeapChunk(heapAddress);
}

void RaceCheck::accessing(const Context &context, const Op &op, const Touch &touch)
{
    if (m_hasGivenUp || !(touch.isShared() || touch.isGlobal())) {
        return;
    }
    const sim::Block &block = *context.block;
    const Deed deed{.block = block.number,
                    .time = m_causality.now(),
                    .line = lineAt(context, op, firstLane(touch.lanes)),
                    .warp = static_cast<std::uint8_t>(context.warp->index),
                    .kind = touch.kind,
                    .ordering = touch.ordering,
                    .traits = m_traits[context.pcOf(op)].access};
    remember(block, touch, deed);
    if (touch.isShared()) {
        CopiesInFlight &copies = m_shared[block].copies;
        if (!copies.isEmpty() && copies.reportEarlyAccess(context, touch, deed.line, m_findings)) {
            m_racyReads.reset();
        }
        if (deed.traits.isCopy && deed.kind == AccessKind::Write) {
            copies.start(context, touch, deed.line);
        }
    }
    if (!m_clashes.empty()) {
        settle({context, op, touch, deed});
    }
    if (deed.isStrong()) {
        m_causality.communicate(context, touch, deed);
        if (m_causality.isOverwhelmed()) {
            giveUp("fences and flags");
        }
    }
}

/// A copy that its own thread waits for writes a second time, so that other threads have to follow the wait.
/// One that an mbarrier tracks is ordered by that barrier.
void RaceCheck::completingCopy(const Context &context, const sim::PendingCopy &copy)
{
    if (m_hasGivenUp) {
        return;
    }
    const CopiesInFlight::Copy started = m_shared[*context.block].copies.finish(copy);
    if (copy.isDue) {
        return;
    }
    const std::uint64_t address = sim::address::genericOfShared(copy.target);
    Touch touch{{AccessKind::Write, sim::Ordering::Plain, copy.bytes, copy.bytes}};
    touch.space = sim::address::Kind::Shared;
    touch.region = sharedRegionOf(context, address);
    touch.lanes = laneBit(copy.lane);
    touch.first = address - touch.region.start;
    remember(*context.block, touch,
             {.block = context.block->number,
              .time = m_causality.now(),
              .line = started.line,
              .warp = static_cast<std::uint8_t>(context.warp->index),
              .kind = AccessKind::Write,
              .traits = {.isCopy = true}});
    m_clashes.clear(); // They were reported when the copy began, or while it was pending.
}

void RaceCheck::remember(const sim::Block &block, const Touch &touch, const Deed &deed)
{
    if (!touch.isShared() || !postpone(block, touch, deed)) {
        hear(touch.isShared() ? m_shared[block].ledger : m_global, block, touch, deed);
    }
}

void RaceCheck::settle(ClashingAccess access)
{
    if (std::erase_if(m_clashes, [](const Clash &clash) { return !clash.isCertain; }) != 0) {
        noteUnchecked("flags between two accesses");
    }
    access.clashes = m_clashes;
    const RaceVerdict verdict = reportClashes(access, m_causality, m_findings);
    if (verdict > RaceVerdict::RacyRead) {
        m_racyReads.reset();
    } else if (verdict == RaceVerdict::RacyRead) {
        addRacyReads(access);
    }
    m_clashes.clear();
}

void RaceCheck::addRacyReads(const ClashingAccess &access)
{
    const Deed &deed = access.deed;
    for (const Clash &clash : access.clashes) {
        if (!m_racyReads || deed.writes() == clash.earlier.deed.writes()) {
            continue;
        }
        RacyReads::Window window{access.touch.region.start + clash.offset, deed.time, deed.time,
                                 clash.earlier.thread(), clash.bytes};
        if (deed.writes()) {
            window.from = m_causality.horizonTowards(clash.earlier, *access.context.block, deed.warp);
            window.writer = threadOf(access.context, clash.lane);
        }
        if (!m_racyReads->add(window)) {
            m_racyReads.reset();
        }
    }
}

std::optional<RacyReads> RaceCheck::takeRacyReads()
{
    if (!m_racyReads || m_racyReads->isEmpty() || m_isIncomplete) {
        return std::nullopt;
    }
    m_racyReads->sort();
    return std::exchange(m_racyReads, {});
}

bool RaceCheck::postpone(const sim::Block &block, const Touch &touch, const Deed &deed)
{
    SharedMemory &shared = m_shared[block];
    Backlog &backlog = shared.backlogs[sim::address::sharedVariableOf(touch.region.start)];
    if (backlog.isClosed) {
        return false;
    }
    if (deed.kind != AccessKind::Write && backlog.kind.value_or(deed.kind) == deed.kind
        && backlog.accesses.size() < maxBacklog) {
        backlog.kind = deed.kind;
        backlog.accesses.push_back({touch, deed});
        return true;
    }
    backlog.isClosed = true;
    for (const Postponed &access : backlog.accesses) {
        hear(shared.ledger, block, access.touch, access.deed);
    }
    return false;
}

void RaceCheck::hear(Ledger &ledger, const sim::Block &block, const Touch &touch, const Deed &deed)
{
    if (ledger.makeRoom()) {
        Hearing(m_causality, ledger, block, touch, deed).hold(m_clashes);
    } else {
        giveUp("accesses");
    }
}

void RaceCheck::synchronising(const Context &context, const Op &op, const sim::SyncEvent &event)
{
    using enum sim::SyncEvent::Kind;
    if (m_hasGivenUp) {
        return;
    }
    const Traits &traits = m_traits[context.pcOf(op)];
    switch (event.kind) {
    case BarrierArrival:
        return m_causality.arriveAtBarrier(context, op, event);
    case BarrierRelease:
        if (m_causality.passBarrier(*context.block, event)) {
            m_shared[*context.block].forget();
        }
        return;
    case WarpMeeting:
        if (traits.isWarpBarrier) {
            m_causality.meet(context, event.lanes);
        }
        return;
    case Fence:
        return m_causality.fence(context, event.lanes, traits);
    case Exit:
        return;
    }
}

void RaceCheck::giveUp(std::string_view reason)
{
    m_hasGivenUp = true;
    noteUnchecked(reason);
}

void RaceCheck::noteUnchecked(std::string_view reason)
{
    if (!std::exchange(m_isIncomplete, true)) {
        m_findings.addNote(
            {.kind = FindingKind::Unchecked,
             .message = fmt::format("The search for races is not complete: there were more {} than it can "
                                    "keep track of. Check a smaller launch.",
                                    reason)});
    }
}

} // namespace warpglass::analysis
