#include "core/analysis/races/RaceCheck.h"

#include <fmt/format.h>

namespace warpglass::analysis {
namespace {

constexpr std::size_t maxBacklog = 1024;

} // namespace

void RaceCheck::SharedMemory::forget()
{
    shadowMemory.forget();
    for (Backlog &backlog : backlogs) {
        backlog.isClosed = false;
        backlog.accesses.clear();
    }
}

void RaceCheck::launchStarted(const sim::LaunchState &launch)
{
    m_happensBefore.startLaunch();
    m_global.forget();
    m_shared.clear();
    const sim::Kernel &kernel = launch.kernel();
    m_sharedVariables = kernel.sharedVariables.size();
    m_hasClusters = launch.clusterGrid().blocksPerCluster() > 1;
    m_hasAsyncOperations = kernel.hasAsyncOperations;
    m_gridRaces.startGrid(launch);
    std::vector<InstructionTraits> &traits = m_traitsOfKernels[{&kernel, m_hasClusters}];
    if (traits.empty()) {
        traits = traitsOf(kernel, m_hasClusters);
    }
    m_traits = traits.data();
    m_hasPartialBarriers = std::ranges::any_of(traits, &InstructionTraits::mayBePartialBarrier);
}

bool RaceCheck::needsSynchronisation(sim::SyncEvent::Kind kind) const
{
    return kind == sim::SyncEvent::Kind::BarrierArrival ? m_hasPartialBarriers
                                                        : kind != sim::SyncEvent::Kind::Exit || m_hasClusters;
}

void RaceCheck::blockStarted(const sim::Block &block)
{
    m_happensBefore.startBlock(block);
    SharedMemory &shared = m_shared.take(block);
    shared.backlogs.resize(m_sharedVariables);
    shared.copies.clear();
    shared.forget();
    if (m_hasAsyncOperations) {
        m_asyncHazards.startBlock(block);
    }
    if (m_hasClusters) {
        m_remoteAccesses.startBlock(block);
    }
}

void RaceCheck::blockFinished(const sim::Block &block)
{
    m_happensBefore.finishBlock(block);
}

void RaceCheck::freeing(std::uint64_t address)
{
    m_global.drop(address);
}

void RaceCheck::accessing(const Context &context, const Op &op, const MemoryAccess &memoryAccess)
{
    if (m_hasGivenUp || !(memoryAccess.isShared() || memoryAccess.isGlobal())) {
        return;
    }
    const sim::Block &block = *context.block;
    const WarpAccess warpAccess{.block = block.number,
                                .time = m_happensBefore.now(),
                                .line = lineAt(context, op, firstLane(memoryAccess.lanes)),
                                .warp = static_cast<std::uint8_t>(context.warp->index),
                                .kind = memoryAccess.kind,
                                .ordering = memoryAccess.ordering,
                                .traits = m_traits[context.pcOf(op)].access};
    remember(block, memoryAccess, warpAccess);
    if (!context.warp->copies.empty() || memoryAccess.isShared()) {
        noteDefect(checkCopies(context, memoryAccess, warpAccess));
    }
    if (m_hasClusters || m_hasAsyncOperations || m_gridRaces.isNeeded()) [[unlikely]] {
        noteDefect(checkLifetimes(context, op, memoryAccess, warpAccess));
    }
    if (!m_conflicts.empty()) {
        report({context, op, memoryAccess, warpAccess});
    }
    if (warpAccess.isStrong()) {
        m_happensBefore.communicate(context, memoryAccess, warpAccess);
        if (m_happensBefore.isFull()) {
            giveUp("fences and flags");
        }
    }
}

bool RaceCheck::checkCopies(const Context &context, const MemoryAccess &memoryAccess,
                            const WarpAccess &warpAccess)
{
    CopiesInFlight &copies = m_shared[ownerOf(context, memoryAccess)].copies;
    if (!memoryAccess.isShared()) {
        return warpAccess.writes()
               && copies.reportOverwrittenSource(context, memoryAccess, warpAccess.line, m_findings);
    }
    const bool isFound =
        !copies.isEmpty() && copies.reportEarlyAccess(context, memoryAccess, warpAccess.line, m_findings);
    if (warpAccess.traits.isCopy && warpAccess.kind == AccessKind::Write) {
        copies.start(context, memoryAccess, warpAccess.line);
    }
    return isFound;
}

/// Against what lasts longer than an access: asynchronous operations, other blocks of the cluster, and other
/// grids.
bool RaceCheck::checkLifetimes(const Context &context, const Op &op, const MemoryAccess &memoryAccess,
                               const WarpAccess &warpAccess)
{
    bool isFound = false;
    if (m_hasAsyncOperations && memoryAccess.operation == nullptr) {
        isFound |= m_asyncHazards.checkAccess(context, op, memoryAccess, warpAccess.traits);
    }
    if (&ownerOf(context, memoryAccess) != context.block) {
        isFound |= m_remoteAccesses.check(context, memoryAccess, warpAccess);
    }
    if (m_gridRaces.isNeeded() && memoryAccess.isGlobal()) {
        isFound |= m_gridRaces.check(context, op, memoryAccess);
    }
    if (m_gridRaces.isFull()) {
        giveUp("accesses of child grids");
    }
    return isFound;
}

/// Such a defect is none that a discarded value could excuse.
void RaceCheck::noteDefect(bool isFound)
{
    if (isFound) {
        m_racyReads.reset();
    }
}

void RaceCheck::startingAsync(const Context &context, const Op &op, const sim::AsyncOperation &operation)
{
    noteDefect(m_asyncHazards.checkStart(context, op, operation));
}

void RaceCheck::misusingAccumulator(const Context &context, const Op &op, const sim::AsyncOperation *product)
{
    m_asyncHazards.reportAccumulator(context, op, product);
    noteDefect(true);
}

/// The read counts a second time, so that whoever overwrites its bytes has to follow the wait.
void RaceCheck::completingRead(const Context &context, const MemoryAccess &memoryAccess)
{
    if (m_hasGivenUp) {
        return;
    }
    remember(*context.block, memoryAccess,
             {.block = context.block->number,
              .time = m_happensBefore.now(),
              .line = memoryAccess.operation->line,
              .warp = static_cast<std::uint8_t>(context.warp->index),
              .traits = {.isMatrix = memoryAccess.operation->kind == sim::AsyncOperation::Kind::Product,
                         .isAsync = true}});
    m_conflicts.clear(); // They were reported when the operation began, or while it was pending.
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
    MemoryAccess memoryAccess{{AccessKind::Write, sim::Ordering::Plain, copy.bytes, copy.bytes}};
    memoryAccess.space = sim::address::Kind::Shared;
    memoryAccess.region = sharedRegionOf(context, address);
    memoryAccess.lanes = laneBit(copy.lane);
    memoryAccess.first = address - memoryAccess.region.start;
    remember(*context.block, memoryAccess,
             {.block = context.block->number,
              .time = m_happensBefore.now(),
              .line = started.line,
              .warp = static_cast<std::uint8_t>(context.warp->index),
              .kind = AccessKind::Write,
              .traits = {.isCopy = true}});
    m_conflicts.clear(); // They were reported when the copy began, or while it was pending.
}

void RaceCheck::remember(const sim::Block &block, const MemoryAccess &memoryAccess,
                         const WarpAccess &warpAccess)
{
    if (!memoryAccess.isShared()) {
        searchConflicts(m_global, block, memoryAccess, warpAccess);
    } else if (m_hasClusters || !postpone(block, memoryAccess, warpAccess)) {
        const sim::Block &owner = memoryAccess.owner != nullptr ? *memoryAccess.owner : block;
        searchConflicts(m_shared[owner].shadowMemory, block, memoryAccess, warpAccess);
    }
}

void RaceCheck::report(ConflictingAccess access)
{
    if (std::erase_if(m_conflicts, [](const Conflict &conflict) { return !conflict.isCertain; }) != 0) {
        noteUnchecked("flags between two accesses");
    }
    access.conflicts = m_conflicts;
    const RaceVerdict verdict = reportConflicts(access, m_happensBefore, m_findings);
    if (verdict > RaceVerdict::RacyRead) {
        m_racyReads.reset();
    } else if (verdict == RaceVerdict::RacyRead) {
        addRacyReads(access);
    }
    m_conflicts.clear();
}

void RaceCheck::addRacyReads(const ConflictingAccess &access)
{
    const WarpAccess &warpAccess = access.warpAccess;
    for (const Conflict &conflict : access.conflicts) {
        if (!m_racyReads || warpAccess.writes() == conflict.earlier.warpAccess.writes()) {
            continue;
        }
        RacyReads::Window window{access.memoryAccess.region.start + conflict.offset, warpAccess.time,
                                 warpAccess.time, conflict.earlier.thread(), conflict.bytes};
        if (warpAccess.writes()) {
            window.from =
                m_happensBefore.releaseClockTowards(conflict.earlier, *access.context.block, warpAccess.warp);
            window.writer = threadOf(access.context, conflict.lane);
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

bool RaceCheck::postpone(const sim::Block &block, const MemoryAccess &memoryAccess,
                         const WarpAccess &warpAccess)
{
    SharedMemory &shared = m_shared[block];
    Backlog &backlog = shared.backlogs[sim::address::sharedVariableOf(memoryAccess.region.start)];
    if (backlog.isClosed) {
        return false;
    }
    const bool isAlike =
        backlog.accesses.empty() || backlog.accesses.back().warpAccess.kind == warpAccess.kind;
    if (warpAccess.kind != AccessKind::Write && isAlike && backlog.accesses.size() < maxBacklog) {
        backlog.accesses.emplace_back(memoryAccess, warpAccess);
        return true;
    }
    backlog.isClosed = true;
    for (const Postponed &access : backlog.accesses) {
        searchConflicts(shared.shadowMemory, block, access.memoryAccess, access.warpAccess);
    }
    return false;
}

void RaceCheck::searchConflicts(ShadowMemory &shadowMemory, const sim::Block &block,
                                const MemoryAccess &memoryAccess, const WarpAccess &warpAccess)
{
    if (shadowMemory.makeRoom()) {
        ConflictSearch(m_happensBefore, shadowMemory, block, memoryAccess, warpAccess).run(m_conflicts);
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
    if (m_hasAsyncOperations) {
        m_asyncHazards.synchronise(context, event);
    }
    const InstructionTraits &traits = m_traits[context.pcOf(op)];
    switch (event.kind) {
    case BarrierArrival:
        return m_happensBefore.arriveAtBarrier(context, op, event);
    case BarrierRelease:
        if (m_happensBefore.passBarrier(*context.block, event) && !m_hasClusters) {
            m_shared[*context.block].forget();
        }
        return;
    case WarpMeeting:
        if (traits.isWarpBarrier) {
            m_happensBefore.meet(context, event.lanes);
        }
        return;
    case Fence:
        return m_happensBefore.fence(context, event.lanes, traits);
    case ClusterArrival:
        return m_happensBefore.arriveAtClusterBarrier(context, event);
    case ClusterDeparture:
        return m_happensBefore.leaveClusterBarrier(context, event);
    case Exit:
        return noteDefect(m_hasClusters && m_remoteAccesses.checkExit(context, event.lanes));
    case ProxyFence:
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
