#include "core/sim/run/Flow.h"

#include "core/sim/run/CallStack.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

void park(Context &context, const Op &op, WaitReason wait, unsigned barrier = 0)
{
    LaneGroupList &waiting = context.warp->waiting;
    waiting.groups[waiting.count++] = {context.pcOf(op), std::exchange(context.active, 0), wait,
                                       static_cast<std::uint8_t>(barrier)};
}

/// Makes waiting lanes ready, each `distance` ops after the one that it waits at.
void wake(Warp &warp, LaneMask lanes, std::uint32_t distance)
{
    std::uint32_t kept = 0;
    for (LaneGroup group : warp.waiting.all()) {
        if ((group.lanes & lanes) != 0) {
            insertReady(warp, group.pc + distance, group.lanes & lanes);
        }
        group.lanes &= ~lanes;
        if (group.lanes != 0) {
            warp.waiting.groups[kept++] = group;
        }
    }
    warp.waiting.count = kept;
}

void releaseIfComplete(Context &context, const Op &op, unsigned number)
{
    Block &block = *context.block;
    Barrier &barrier = block.barriers[number];
    if (barrier.arrivedWarps < (barrier.expectedWarps != 0 ? barrier.expectedWarps : block.liveWarps)) {
        return;
    }
    announce(context, op, {SyncEvent::Kind::BarrierRelease, barrier.heldWarps, number});
    for (const unsigned warp : LanesOf(barrier.votes.voters != 0 ? barrier.heldWarps : 0)) {
        block.warps[warp].votes = barrier.votes;
    }
    block.runnableWarps |= barrier.heldWarps;
    block.barriersInUse &= ~laneBit(number);
    barrier = {};
}

/// A barrier counts warps, and a warp arrives when all its live lanes have.
void arriveAsWarp(Context &context, const Op &op, unsigned number)
{
    Block &block = *context.block;
    Barrier &barrier = block.barriers[number];
    ++barrier.arrivedWarps;
    if ((op.mode & ArrivesOnly) == 0) {
        barrier.heldWarps |= laneBit(context.warp->index);
        block.runnableWarps &= ~laneBit(context.warp->index);
        pause(context, YieldReason::Barrier);
    }
    releaseIfComplete(context, op, number);
}

void settleBarrier(Context &context)
{
    Warp &warp = *context.warp;
    const LaneGroup first = warp.waiting.groups[0];
    LaneMask arrived = 0;
    for (const LaneGroup &group : warp.waiting.all()) {
        arrived |= group.wait == WaitReason::Barrier && group.barrier == first.barrier ? group.lanes : 0;
    }
    if (arrived != 0 && arrived == warp.live) {
        wake(warp, arrived, 1);
        arriveAsWarp(context, context.code[first.pc], first.barrier);
    }
}

const Op *arrive(Context &context, const Op &op, unsigned number, std::uint32_t warps)
{
    announce(context, op, {SyncEvent::Kind::BarrierArrival, context.active, number});
    Barrier &barrier = context.block->barriers[number];
    context.block->barriersInUse |= laneBit(number);
    barrier.expectedWarps = warps;
    if ((op.mode & Votes) != 0) {
        barrier.votes.voters += std::popcount(context.active);
        barrier.votes.ayes += std::popcount(context.active & context.predicate(op.operands[BarrierVote]));
    }
    if (context.active == context.warp->live) {
        arriveAsWarp(context, op, number);
    } else {
        park(context, op, WaitReason::Barrier, number);
        settleBarrier(context);
        refreshLimit(context);
    }
    return &op + 1;
}

using LaneOps = std::array<const Op *, warpSize>;

/// Runs a collective whose lanes are at different instructions, on a copy of each lane's operands.
void exchangeApart(const Context &context, const LaneOps &meetings, LaneMask lanes)
{
    std::array<Row, predicateRowsFor(CollectiveSlots) + CollectiveSlots> storage{};
    const std::span rows = std::span(storage).last<CollectiveSlots>();
    Context apart = context;
    apart.registers = reinterpret_cast<std::byte *>(rows.data());
    apart.active = lanes;
    Op exchange = meetings[firstLane(lanes)][1];
    for (unsigned slot = 0; slot < CollectiveSlots; ++slot) {
        exchange.operands[slot] = rowAfter(Slot::Zero, slot);
    }
    for (const unsigned lane : LanesOf(lanes)) {
        const Op::Slots &slots = meetings[lane]->operands;
        for (const unsigned slot : {Members, First, Second, Third}) {
            rows[slot][lane] = context.row(slots[slot])[lane];
        }
        apart.set(exchange.operands[Condition], lane, context.get<bool>(slots[Condition], lane));
    }
    exchange.run(apart, exchange);
    for (const unsigned lane : LanesOf(lanes)) {
        const Op::Slots &slots = meetings[lane]->operands;
        context.row(slots[Value])[lane] = rows[Value][lane];
        context.set(slots[Flag], lane, apart.get<bool>(exchange.operands[Flag], lane));
    }
}

bool canMeet(const Op *one, const Op *other)
{
    return one == other
           || (one->mode == AnyInstruction && one[1].run == other[1].run && one[1].mode == other[1].mode);
}

/// The lanes that wait at a collective. `meetings` gets the op of each.
LaneMask findMeetings(const Context &context, LaneOps &meetings)
{
    LaneMask lanes = 0;
    for (const LaneGroup &group : context.warp->waiting.all()) {
        for (const unsigned lane : LanesOf(group.wait == WaitReason::Lanes ? group.lanes : 0)) {
            meetings[lane] = context.code + group.pc;
            lanes |= laneBit(lane);
        }
    }
    return lanes;
}

void settleCollectives(Context &context)
{
    Warp &warp = *context.warp;
    LaneOps meetings{};
    LaneMask open = findMeetings(context, meetings);
    const auto membersOf = [&](unsigned lane) {
        return context.row(meetings[lane]->operands[Members])[lane];
    };
    while (open != 0) {
        const unsigned leader = firstLane(open);
        LaneMask present = 0;
        bool together = true;
        for (const unsigned lane : LanesOf(open)) {
            if (membersOf(lane) == membersOf(leader) && canMeet(meetings[leader], meetings[lane])) {
                present |= laneBit(lane);
                together = together && meetings[lane] == meetings[leader];
            }
        }
        open &= ~present;
        if ((membersOf(leader) & warp.live & ~present) == 0) {
            announce(context, *meetings[leader], {SyncEvent::Kind::WarpMeeting, present});
            if (!together) {
                exchangeApart(context, meetings, present);
            }
            wake(warp, present, together ? 1 : 2);
        }
    }
}

/// Kept apart so that its callers, with no event on their stack, can end in a jump.
[[gnu::noinline]] void announceForWarp(const Context &context, const Op &op, SyncEvent::Kind kind)
{
    announce(context, op, {kind, context.active});
}

template <Handler handler, SyncEvent::Kind kind>
[[gnu::noinline]] const Op *announcing(Context &context, const Op &op)
{
    announceForWarp(context, op, kind);
    return handler(context, op);
}

[[gnu::always_inline]] inline const Op *switchToWarp(Context &context, unsigned from)
{
    enterWarp(context, from);
    return proceed(context, takeFirstGroup(context));
}

[[gnu::always_inline]] inline void standAfter(Context &context, const Op &op)
{
    LaneGroupList &ready = context.warp->ready;
    ready.count = 1;
    ready.groups[0] = {context.pcOf(op) + 1, context.active};
}

/// For a warp that comes to `__syncthreads()` as one, while another has yet to.
inline const Op *waitAsWarp(Context &context, const Op &op)
{
    Block &block = *context.block;
    Barrier &barrier = block.barriers[0];
    const unsigned warp = context.warp->index;
    block.barriersInUse |= 1;
    barrier.expectedWarps = 0;
    ++barrier.arrivedWarps;
    barrier.heldWarps |= laneBit(warp);
    block.runnableWarps &= ~laneBit(warp);
    standAfter(context, op);
    return switchToWarp(context, warp);
}

/// No barrier can complete by this, since another warp has yet to arrive.
inline const Op *finishAsWarp(Context &context, const Op & /*op*/)
{
    Block &block = *context.block;
    context.warp->live = 0;
    --block.liveWarps;
    block.runnableWarps &= ~laneBit(context.warp->index);
    return switchToWarp(context, context.warp->index);
}

/// Saves the way through the scheduler, if the warp is whole and the only one that the block waits for.
[[gnu::noinline]] const Op *arriveLast(Context &context, const Op &op)
{
    Block &block = *context.block;
    Barrier &barrier = block.barriers[0];
    if (context.active != context.warp->live || barrier.arrivedWarps + 1 != block.liveWarps
        || barrier.votes.voters != 0 || context.announcesSync || context.pause != YieldReason::None) {
        return arriveAtBarrier(context, op);
    }
    block.runnableWarps |= barrier.heldWarps;
    block.barriersInUse &= ~1U;
    barrier = {};
    standAfter(context, op);
    return switchToWarp(context, (context.warp->index + 1) % warpSize);
}

/// The active lanes are all there, and meet in one group for each mask that they name.
[[gnu::noinline]] void announceMeetings(const Context &context, const Op &op)
{
    for (LaneMask rest = context.active; rest != 0;) {
        const LaneMask lanes = lanesLikeFirst(context.row(op.operands[Members]), rest);
        announce(context, op, {SyncEvent::Kind::WarpMeeting, lanes});
        rest &= ~lanes;
    }
}

} // namespace

void announce(const Context &context, const Op &op, const SyncEvent &event)
{
    context.observerList->tell(context, op, event);
}

void announceDivergence(const Context &context, const Op &op, LaneMask taken)
{
    for (Observer *observer : context.observerList->ofDivergence) {
        observer->diverging(context, op, taken);
    }
}

const Op *diverge(Context &context, const Op &op, LaneMask taken)
{
    if (context.announcesDivergence) [[unlikely]] {
        announceDivergence(context, op, taken);
    }
    if (op.offset > 0) {
        divert(context, taken, &op + op.offset);
        return proceed(context, &op + 1);
    }
    divert(context, context.active & ~taken, &op + 1);
    spend(context, static_cast<std::int32_t>(1 - op.offset));
    return proceed(context, &op + op.offset);
}

void retire(Context &context, const Op &op, LaneMask lanes)
{
    announce(context, op, {SyncEvent::Kind::Exit, lanes});
    Warp &warp = *context.warp;
    Block &block = *context.block;
    context.active &= ~lanes;
    warp.live &= ~lanes;
    if (warp.live == 0) {
        --block.liveWarps;
        block.runnableWarps &= ~laneBit(warp.index);
        for (const unsigned barrier : LanesOf(block.barriersInUse)) {
            releaseIfComplete(context, op, barrier);
        }
    } else if (warp.waiting.count != 0) {
        settleBarrier(context);
        settleCollectives(context);
    }
    refreshLimit(context);
}

FaultingThreads faultingOf(const Context &context, const Op &op, LaneMask lanes)
{
    const unsigned lane = firstLane(lanes);
    return {lineAt(context, op, lane), threadOf(context, lane),
            static_cast<std::uint64_t>(std::popcount(lanes))};
}

void failLanes(Context &context, const Op &op, LaneMask lanes, const Fault &fault)
{
    context.launch->record(fault, faultingOf(context, op, lanes));
    for (Observer *observer : context.observerList->all) {
        observer->faulting(context, lanes);
    }
    retire(context, op, lanes);
}

void failLaunch(Context &context, const Op &op, LaneMask lanes, const Fault &fault)
{
    failLanes(context, op, lanes, fault);
    context.launch->end();
    pause(context, YieldReason::LaunchEnded);
}

const Op *arriveAtBarrier(Context &context, const Op &op)
{
    const unsigned lane = firstLane(context.active);
    const std::uint32_t number = context.row(op.operands[BarrierNumber])[lane];
    const std::uint32_t threads = context.row(op.operands[BarrierThreads])[lane];
    if (number >= limits::barriers || threads % warpSize != 0) [[unlikely]] {
        failLaunch(context, op, context.active,
                   {FindingKind::Barrier,
                    fmt::format("asked for barrier {} with {} threads.", number, threads),
                    "Barriers are numbered 0 to 15, and count threads in multiples of 32."});
        return &op + 1;
    }
    return arrive(context, op, number, threads / warpSize);
}

const Op *meetWarpgroup(Context &context, const Op &op)
{
    return arrive(context, op, limits::barriers + context.warp->index / limits::warpsPerWarpgroup,
                  limits::warpsPerWarpgroup);
}

const Op *syncThreads(Context &context, const Op &op)
{
    const Block &block = *context.block;
    const std::uint32_t others = block.runnableWarps & ~laneBit(context.warp->index);
    if (context.active != context.warp->live || others == 0) [[unlikely]] {
        return arriveLast(context, op);
    }
    return context.announcesSync ? announcing<waitAsWarp, SyncEvent::Kind::BarrierArrival>(context, op)
                                 : waitAsWarp(context, op);
}

const Op *finishLanes(Context &context, const Op &op)
{
    const std::uint32_t others = context.block->runnableWarps & ~laneBit(context.warp->index);
    if (context.active != context.warp->live || others == 0) [[unlikely]] {
        retire(context, op, context.active);
        return &op;
    }
    return context.announcesSync ? announcing<finishAsWarp, SyncEvent::Kind::Exit>(context, op)
                                 : finishAsWarp(context, op);
}

const Op *meetLanes(Context &context, const Op &op)
{
    const LaneMask absent = context.warp->live & ~context.active;
    LaneMask awaited = 0;
    for (const unsigned lane : LanesOf(absent != 0 ? context.active : 0)) {
        awaited |= context.row(op.operands[Members])[lane] & absent;
    }
    if (awaited == 0) {
        if (context.announcesSync) [[unlikely]] {
            announceMeetings(context, op);
        }
        return proceed(context, &op + 1);
    }
    park(context, op, WaitReason::Lanes);
    settleCollectives(context);
    refreshLimit(context);
    return &op + 1;
}

} // namespace warpglass::sim
