#include "core/analysis/races/Causality.h"

#include "core/sim/run/Flow.h"

#include <algorithm>
#include <numeric>

namespace warpglass::analysis {
namespace {

Flag flagAt(const sim::Block &block, const Touch &touch, unsigned lane)
{
    return {touch.isShared() ? std::optional(block.number) : std::nullopt, touch.addressOf(lane)};
}

FenceScope scopeOf(const AccessTraits &traits)
{
    return traits.isForBlock ? FenceScope::Block : FenceScope::Device;
}

} // namespace

void Causality::View::add(const View &other)
{
    observed.add(other.observed);
    acquired.add(other.acquired);
    fenced = std::max(fenced, other.fenced);
}

void Causality::startLaunch()
{
    m_launchStart = ++m_now;
    m_blocks.clear();
    m_channels = {};
}

void Causality::startBlock(const sim::Block &block)
{
    BlockClocks &clocks = m_blocks.take(block);
    // The times that the seat's last block left are earlier than all of this one's deeds, so they order
    // nothing.
    clocks.warps.resize(block.warps.size());
    clocks.fences.clear();
    clocks.views.clear();
    clocks.commonView = {};
    clocks.flagTest.reset();
    clocks.barrier = ++m_now;
}

void Causality::finishBlock(const sim::Block &block)
{
    m_channels.dropThoseOf(block.number);
}

/// A barrier for a number of threads is a channel: those who arrive release, and those who wait acquire.
void Causality::arriveAtBarrier(const Context &context, const Op &op, const sim::SyncEvent &event)
{
    if (op.operands[sim::BarrierThreads] == sim::Slot::Zero) {
        return;
    }
    const sim::Block &block = *context.block;
    ++m_now;
    for (const unsigned lane : LanesOf(event.lanes)) {
        const unsigned thread = threadOf(context, lane).thread;
        release(block, thread, {block.number, event.barrier},
                {{m_now, horizonOf(m_blocks[block], thread, m_now)}});
    }
}

bool Causality::passBarrier(const sim::Block &block, const sim::SyncEvent &event)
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
    const Time before = std::exchange(clocks.barrier, ++m_now);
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

void Causality::meet(const Context &context, LaneMask lanes)
{
    BlockClocks &clocks = m_blocks[*context.block];
    WarpClocks &warp = clocks.warps[context.warp->index];
    const Time before = std::max(warp.wholeMeeting, warp.latestMeetings[firstLane(lanes)]);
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
void Causality::meetInPart(WarpClocks &warp, LaneMask lanes, Time time)
{
    warp.meetings.resize(warpSize);
    std::array<Time, warpSize> pooled{};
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

Horizon Causality::horizonOf(const BlockClocks &clocks, unsigned thread, Time time)
{
    const WarpClocks &warp = clocks.warps[thread / warpSize];
    return {time, std::max(warp.wholeMeeting, warp.latestMeetings[thread % warpSize]), clocks.barrier};
}

/// In `__threadfence(); __syncthreads(); if (first) atomicInc(..)`, one thread speaks for all.
void Causality::shareFences(BlockClocks &clocks, const std::vector<unsigned> &threads, Time since, Time time)
{
    for (const auto scope : {&Fences::near, &Fences::far}) {
        Time latest = 0;
        for (const unsigned thread : threads) {
            latest = std::max(latest, (clocks.fences[thread].*scope).made);
        }
        for (const unsigned thread : latest > since ? std::span(threads) : std::span<const unsigned>()) {
            clocks.fences[thread].*scope = {latest, horizonOf(clocks, thread, time)};
        }
    }
}

void Causality::fence(const Context &context, LaneMask lanes, const Traits &traits)
{
    BlockClocks &clocks = m_blocks[*context.block];
    const FenceScope scope = scopeOf(traits.access);
    clocks.fences.resize(clocks.warps.size() * warpSize);
    ++m_now;
    for (const unsigned lane : LanesOf(lanes)) {
        const unsigned thread = threadOf(context, lane).thread;
        if (traits.releases) {
            Fences &fences = clocks.fences[thread];
            fences.near = {m_now, horizonOf(clocks, thread, m_now)};
            fences.far = scope == FenceScope::Device ? fences.near : fences.far;
        }
        if (traits.acquires && !clocks.views.empty()) {
            View &view = clocks.views[thread];
            view.acquired.add(view.observed, scope);
            view.fenced = std::max(view.fenced, scope);
        }
    }
}

void Causality::communicate(const Context &context, const Touch &touch, const Deed &deed)
{
    using enum sim::Ordering;
    const sim::Block &block = *context.block;
    if (deed.writes()) {
        releaseByStore(context, touch, deed);
    }
    // A thread that ignores what it loads goes on whether it saw the store or not.
    if (!deed.traits.isTested && !deed.traits.isData) {
        return;
    }
    if (deed.traits.isTested) {
        m_blocks[block].flagTest = {m_now, deed.line, touch.isShared(), deed.traits.isPolled};
    }
    const bool acquires = deed.ordering == Acquire || deed.ordering == AcquireRelease;
    for (const unsigned lane : LanesOf(m_channels.isEmpty() ? 0 : touch.lanes)) {
        observe(block, threadOf(context, lane).thread, flagAt(block, touch, lane),
                acquires ? scopeOf(deed.traits) : FenceScope::None);
    }
}

/// A store that is itself a release is a fence for its own address alone.
void Causality::releaseByStore(const Context &context, const Touch &touch, const Deed &deed)
{
    const BlockClocks &clocks = m_blocks[*context.block];
    const bool releases =
        deed.ordering == sim::Ordering::Release || deed.ordering == sim::Ordering::AcquireRelease;
    if (!releases && clocks.fences.empty()) {
        return;
    }
    ++m_now;
    for (const unsigned lane : LanesOf(touch.lanes)) {
        const unsigned thread = threadOf(context, lane).thread;
        Fences fences = clocks.fences.empty() ? Fences() : clocks.fences[thread];
        if (releases) {
            fences.near = {m_now, horizonOf(clocks, thread, m_now)};
            fences.far = deed.isForBlock() ? fences.far : fences.near;
        }
        if (fences.near.made != 0) {
            release(*context.block, thread, flagAt(*context.block, touch, lane), fences);
        }
    }
}

void Causality::release(const sim::Block &block, unsigned thread, const Flag &flag, const Fences &fences)
{
    const BlockClocks &clocks = m_blocks[block];
    Knowledge &passedOn = m_channels.release(flag, block.number,
                                             {m_now, m_now, thread / warpSize, laneBit(thread % warpSize),
                                              fences.near.horizon, fences.far.horizon});
    if (!clocks.views.empty()) {
        passedOn.add(clocks.commonView.acquired);
        passedOn.add(clocks.commonView.observed, clocks.views[thread].fenced);
        passedOn.add(clocks.views[thread].acquired);
    }
}

void Causality::observe(const sim::Block &block, unsigned thread, const Flag &flag, FenceScope acquiring)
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

Order Causality::acquiredOrderOf(const Witness &earlier, const BlockClocks &clocks, unsigned thread) const
{
    const View &own = clocks.views[thread];
    Order order = m_channels.connect(earlier, own.acquired);
    if (order != Order::Ordered) {
        order = std::max(order, m_channels.connect(earlier, clocks.commonView.acquired));
    }
    if (order != Order::Ordered) {
        order = std::max(order, m_channels.connect(earlier, clocks.commonView.observed, own.fenced));
    }
    return order;
}

Order Causality::observedOrderOf(const Witness &earlier, const sim::Block &block, unsigned thread) const
{
    const BlockClocks &clocks = m_blocks[block];
    if (clocks.views.empty()) {
        return Order::Unordered;
    }
    return std::max(m_channels.connect(earlier, clocks.views[thread].observed),
                    m_channels.connect(earlier, clocks.commonView.observed));
}

std::optional<FlagTest> Causality::flagTestAfter(const Witness &earlier, const sim::Block &block) const
{
    const std::optional<FlagTest> &test = m_blocks[block].flagTest;
    const bool reaches = test && (earlier.deed.block == block.number || !test->isShared);
    return reaches && test->time >= earlier.deed.time ? test : std::nullopt;
}

Time Causality::horizonTowards(const Witness &earlier, const sim::Block &block, unsigned warp) const
{
    if (earlier.deed.block != block.number) {
        return m_launchStart;
    }
    const BlockClocks &clocks = m_blocks[block];
    return earlier.deed.warp == warp ? std::max(clocks.barrier, clocks.warps[warp].wholeMeeting)
                                     : clocks.barrier;
}

} // namespace warpglass::analysis
