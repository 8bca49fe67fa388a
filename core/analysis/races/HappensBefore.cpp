#include "core/analysis/races/HappensBefore.h"

#include "core/sim/run/Flow.h"

#include <algorithm>
#include <numeric>

namespace warpglass::analysis {
namespace {

/// No thread gets more than one phase ahead, so two channels keep the phases apart.
SyncFlag clusterFlagOf(const Context &context, const sim::SyncEvent &event)
{
    return {sim::clusterOf(context).front().number, context.block->barriers.size() + event.barrier % 2};
}

SyncFlag flagAt(const Context &context, const MemoryAccess &memoryAccess, unsigned lane)
{
    return {memoryAccess.isShared() ? std::optional(ownerOf(context, memoryAccess).number) : std::nullopt,
            memoryAccess.addressOf(lane)};
}

FenceScope scopeOf(const AccessTraits &traits)
{
    return traits.isForBlock ? FenceScope::Block : FenceScope::Device;
}

} // namespace

void HappensBefore::View::add(const View &other)
{
    observed.add(other.observed);
    acquired.add(other.acquired);
    fenced = std::max(fenced, other.fenced);
}

void HappensBefore::startLaunch()
{
    m_launchStart = ++m_now;
    m_blocks.clear();
    m_channels = {};
}

void HappensBefore::startBlock(const sim::Block &block)
{
    BlockClocks &clocks = m_blocks.take(block);
    // The times that the place's last block left are earlier than all of this one's accesses, so they order
    // nothing.
    clocks.warps.resize(block.warps.size());
    clocks.fences.clear();
    clocks.views.clear();
    clocks.polls.clear();
    clocks.commonView = {};
    clocks.flagTest.reset();
    clocks.barrier = ++m_now;
}

void HappensBefore::finishBlock(const sim::Block &block)
{
    m_channels.dropThoseOf(block.number);
}

/// A barrier for a number of threads is a channel: those who arrive release, and those who wait acquire.
void HappensBefore::arriveAtBarrier(const Context &context, const Op &op, const sim::SyncEvent &event)
{
    if (op.operands[sim::BarrierThreads] != sim::Slot::Zero) {
        arrive(context, event.lanes, {context.block->number, event.barrier}, FenceScope::Block);
    }
}

void HappensBefore::arrive(const Context &context, LaneMask lanes, const SyncFlag &barrier, FenceScope scope)
{
    ++m_now;
    for (const unsigned lane : LanesOf(lanes)) {
        const unsigned thread = threadOf(context, lane).thread;
        const Fence fence{m_now, releaseClockOf(m_blocks[*context.block], thread, m_now)};
        release(*context.block, thread, barrier, {fence, scope == FenceScope::Device ? fence : Fence()});
    }
}

bool HappensBefore::passBarrier(const sim::Block &block, const sim::SyncEvent &event)
{
    BlockClocks &clocks = m_blocks[block];
    const bool isWhole = block.barriers[event.barrier].expectedWarps == 0
                         || std::cmp_equal(std::popcount(event.lanes), block.liveWarps);
    if (!isWhole) {
        for (const unsigned warp : LanesOf(event.lanes)) {
            for (const unsigned lane : LanesOf(block.warps[warp].live)) {
                observe(block, warp * warpSize + lane, {block.number, event.barrier}, FenceScope::Block);
            }
        }
        return false;
    }
    const LogicalTime before = std::exchange(clocks.barrier, ++m_now);
    if (!clocks.fences.empty()) {
        std::vector<unsigned> threads(clocks.fences.size());
        std::iota(threads.begin(), threads.end(), 0);
        shareFences(clocks, threads, before, m_now);
    }
    View pooled;
    for (View &own : clocks.views) {
        pooled.add(std::exchange(own, {}));
    }
    View &common = clocks.commonView;
    common.acquired.add(common.observed, std::exchange(pooled.fenced, FenceScope::None));
    common.add(pooled);
    return true;
}

void HappensBefore::arriveAtClusterBarrier(const Context &context, const sim::SyncEvent &event)
{
    arrive(context, event.lanes, clusterFlagOf(context, event), FenceScope::Device);
}

void HappensBefore::leaveClusterBarrier(const Context &context, const sim::SyncEvent &event)
{
    for (const unsigned lane : LanesOf(event.lanes)) {
        observe(*context.block, threadOf(context, lane).thread, clusterFlagOf(context, event),
                FenceScope::Device);
    }
}

void HappensBefore::meet(const Context &context, LaneMask lanes)
{
    BlockClocks &clocks = m_blocks[*context.block];
    WarpClocks &warp = clocks.warps[context.warp->index];
    const LogicalTime before = std::max(warp.wholeMeeting, warp.latestMeetings[firstLane(lanes)]);
    if (lanes == context.warp->live) {
        warp.wholeMeeting = ++m_now;
    } else {
        meetInPart(warp, lanes, ++m_now);
    }
    if (clocks.fences.empty() && clocks.views.empty()) {
        return;
    }
    std::vector<unsigned> threads;
    for (const unsigned lane : LanesOf(lanes)) {
        threads.push_back(threadOf(context, lane).thread);
    }
    if (!clocks.fences.empty()) {
        shareFences(clocks, threads, before, m_now);
    }
    if (!clocks.views.empty()) {
        View pooled;
        std::ranges::for_each(threads, [&](unsigned thread) { pooled.add(clocks.views[thread]); });
        std::ranges::for_each(threads, [&](unsigned thread) { clocks.views[thread] = pooled; });
    }
}

/// Each lane learns what the others knew of the rest of the warp.
void HappensBefore::meetInPart(WarpClocks &warp, LaneMask lanes, LogicalTime time)
{
    warp.meetings.resize(warpSize);
    std::array<LogicalTime, warpSize> pooled{};
    for (const unsigned lane : LanesOf(lanes)) {
        for (const unsigned other : LanesOf(~lanes)) {
            pooled[other] = std::max(pooled[other], warp.meetings[lane][other]);
        }
        pooled[lane] = time;
    }
    for (const unsigned lane : LanesOf(lanes)) {
        warp.meetings[lane] = pooled;
        warp.latestMeetings[lane] = time;
    }
}

ReleaseClock HappensBefore::releaseClockOf(const BlockClocks &clocks, unsigned thread, LogicalTime time)
{
    const WarpClocks &warp = clocks.warps[thread / warpSize];
    return {time, std::max(warp.wholeMeeting, warp.latestMeetings[thread % warpSize]), clocks.barrier};
}

/// In `__threadfence(); __syncthreads(); if (first) atomicInc(..)`, one thread speaks for all.
void HappensBefore::shareFences(BlockClocks &clocks, const std::vector<unsigned> &threads, LogicalTime since,
                                LogicalTime time)
{
    for (const auto scope : {&Fences::near, &Fences::far}) {
        LogicalTime latest = 0;
        for (const unsigned thread : threads) {
            latest = std::max(latest, (clocks.fences[thread].*scope).made);
        }
        for (const unsigned thread : latest > since ? std::span(threads) : std::span<const unsigned>()) {
            clocks.fences[thread].*scope = {latest, releaseClockOf(clocks, thread, time)};
        }
    }
}

void HappensBefore::fence(const Context &context, LaneMask lanes, const InstructionTraits &traits)
{
    BlockClocks &clocks = m_blocks[*context.block];
    const FenceScope scope = scopeOf(traits.access);
    clocks.fences.resize(clocks.warps.size() * warpSize);
    ++m_now;
    for (const unsigned lane : LanesOf(lanes)) {
        const unsigned thread = threadOf(context, lane).thread;
        if (traits.releases) {
            Fences &fences = clocks.fences[thread];
            fences.near = {m_now, releaseClockOf(clocks, thread, m_now)};
            fences.far = scope == FenceScope::Device ? fences.near : fences.far;
        }
        if (traits.acquires && !clocks.views.empty()) {
            View &view = clocks.views[thread];
            view.acquired.add(view.observed, scope);
            view.fenced = std::max(view.fenced, scope);
        }
    }
}

void HappensBefore::communicate(const Context &context, const MemoryAccess &memoryAccess,
                                const WarpAccess &warpAccess)
{
    using enum sim::Ordering;
    const sim::Block &block = *context.block;
    if (warpAccess.writes()) {
        releaseByStore(context, memoryAccess, warpAccess);
    }
    // A thread that ignores what it loads goes on whether it saw the store or not.
    if (!warpAccess.traits.isTested && !warpAccess.traits.isData) {
        return;
    }
    if (warpAccess.traits.isTested) {
        m_blocks[block].flagTest = {m_now, warpAccess.line, memoryAccess.isShared(),
                                    warpAccess.traits.isPolled};
    }
    if (warpAccess.traits.isPolled && warpAccess.isVolatile()) {
        notePoll(context, memoryAccess);
    }
    const bool acquires = warpAccess.ordering == Acquire || warpAccess.ordering == AcquireRelease;
    for (const unsigned lane : LanesOf(m_channels.isEmpty() ? 0 : memoryAccess.lanes)) {
        observe(block, threadOf(context, lane).thread, flagAt(context, memoryAccess, lane),
                acquires ? scopeOf(warpAccess.traits) : FenceScope::None);
    }
}

void HappensBefore::notePoll(const Context &context, const MemoryAccess &memoryAccess)
{
    BlockClocks &clocks = m_blocks[*context.block];
    clocks.polls.resize(clocks.warps.size() * warpSize);
    ++m_now;
    for (const unsigned lane : LanesOf(memoryAccess.lanes)) {
        clocks.polls[threadOf(context, lane).thread] = {memoryAccess.addressOf(lane), m_now};
    }
}

bool HappensBefore::hasPolled(const LaneAccess &earlier, const sim::Block &block, unsigned thread,
                              std::uint64_t address) const
{
    const std::vector<Poll> &polls = m_blocks[block].polls;
    return !polls.empty() && polls[thread].address == address && earlier.warpAccess.time < polls[thread].time;
}

/// A store that is itself a release is a fence for its own address alone.
void HappensBefore::releaseByStore(const Context &context, const MemoryAccess &memoryAccess,
                                   const WarpAccess &warpAccess)
{
    const BlockClocks &clocks = m_blocks[*context.block];
    const bool releases =
        warpAccess.ordering == sim::Ordering::Release || warpAccess.ordering == sim::Ordering::AcquireRelease;
    if (!releases && clocks.fences.empty()) {
        return;
    }
    ++m_now;
    for (const unsigned lane : LanesOf(memoryAccess.lanes)) {
        const unsigned thread = threadOf(context, lane).thread;
        Fences fences = clocks.fences.empty() ? Fences() : clocks.fences[thread];
        if (releases) {
            fences.near = {m_now, releaseClockOf(clocks, thread, m_now)};
            fences.far = warpAccess.isForBlock() ? fences.far : fences.near;
        }
        if (fences.near.made != 0) {
            release(*context.block, thread, flagAt(context, memoryAccess, lane), fences);
        }
    }
}

void HappensBefore::release(const sim::Block &block, unsigned thread, const SyncFlag &flag,
                            const Fences &fences)
{
    const BlockClocks &clocks = m_blocks[block];
    AcquiredChannels &passedOn =
        m_channels.release(flag, block.number,
                           {m_now, m_now, thread / warpSize, laneBit(thread % warpSize),
                            fences.near.releaseClock, fences.far.releaseClock});
    if (!clocks.views.empty()) {
        passedOn.add(clocks.commonView.acquired);
        passedOn.add(clocks.commonView.observed, clocks.views[thread].fenced);
        passedOn.add(clocks.views[thread].acquired);
    }
}

void HappensBefore::observe(const sim::Block &block, unsigned thread, const SyncFlag &flag,
                            FenceScope acquiring)
{
    const auto channel = m_channels.find(flag);
    if (!channel) {
        return;
    }
    BlockClocks &clocks = m_blocks[block];
    clocks.views.resize(clocks.warps.size() * warpSize);
    View &view = clocks.views[thread];
    view.observed.add({*channel, FenceScope::Device, m_now, block.number});
    if (acquiring != FenceScope::None) {
        view.acquired.add({*channel, acquiring, m_now, block.number});
    }
}

AccessOrder HappensBefore::acquiredOrderOf(const LaneAccess &earlier, const BlockClocks &clocks,
                                           unsigned thread) const
{
    const View &own = clocks.views[thread];
    AccessOrder order = m_channels.connect(earlier, own.acquired);
    if (order != AccessOrder::Ordered) {
        order = std::max(order, m_channels.connect(earlier, clocks.commonView.acquired));
    }
    if (order != AccessOrder::Ordered) {
        order = std::max(order, m_channels.connect(earlier, clocks.commonView.observed, own.fenced));
    }
    return order;
}

AccessOrder HappensBefore::observedOrderOf(const LaneAccess &earlier, const sim::Block &block,
                                           unsigned thread) const
{
    const BlockClocks &clocks = m_blocks[block];
    if (clocks.views.empty()) {
        return AccessOrder::Unordered;
    }
    return std::max(m_channels.connect(earlier, clocks.views[thread].observed),
                    m_channels.connect(earlier, clocks.commonView.observed));
}

std::optional<FlagTest> HappensBefore::flagTestAfter(const LaneAccess &earlier, const sim::Block &block) const
{
    const std::optional<FlagTest> &test = m_blocks[block].flagTest;
    const bool reaches = test && (earlier.warpAccess.block == block.number || !test->isShared);
    return reaches && test->time >= earlier.warpAccess.time ? test : std::nullopt;
}

LogicalTime HappensBefore::releaseClockTowards(const LaneAccess &earlier, const sim::Block &block,
                                               unsigned warp) const
{
    if (earlier.warpAccess.block != block.number) {
        return m_launchStart;
    }
    const BlockClocks &clocks = m_blocks[block];
    return earlier.warpAccess.warp == warp ? std::max(clocks.barrier, clocks.warps[warp].wholeMeeting)
                                           : clocks.barrier;
}

} // namespace warpglass::analysis
