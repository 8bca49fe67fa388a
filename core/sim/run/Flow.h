#pragma once

#include "core/sim/Op.h"
#include "core/sim/run/Block.h"

#include <optional>

/// What handlers do to change which lanes run, and where. A warp always runs its ready group with the
/// lowest pc, and groups that come to the same op become one.
namespace warpglass::sim {

struct FaultingThreads;
struct Fault;
struct SyncEvent;

inline void insertReady(Warp &warp, std::uint32_t pc, LaneMask lanes)
{
    auto &[count, groups] = warp.ready;
    std::uint32_t place = count;
    while (place > 0 && groups[place - 1].pc < pc) {
        --place;
    }
    if (place > 0 && groups[place - 1].pc == pc) {
        groups[place - 1].lanes |= lanes;
        return;
    }
    for (std::uint32_t later = count++; later > place; --later) {
        groups[later] = groups[later - 1];
    }
    groups[place] = {pc, lanes};
}

/// To be called after a change to the active lanes, the ready groups or the pause.
inline void refreshLimit(Context &context)
{
    const LaneGroupList &ready = context.warp->ready;
    if (context.active == 0 || context.pause != YieldReason::None) {
        context.limit = context.code;
    } else {
        context.limit = ready.count == 0 ? context.codeEnd : context.code + ready.groups[ready.count - 1].pc;
    }
}

/// Makes the first runnable warp from that index on, or else from the start, the running one.
inline void enterWarp(Context &context, unsigned from)
{
    Block &block = *context.block;
    const std::uint32_t later = block.runnableWarps & (allLanes << from);
    block.currentWarp = firstLane(later != 0 ? later : block.runnableWarps);
    context.warp = &block.warps[block.currentWarp];
    context.registers = reinterpret_cast<std::byte *>(&block.registers[context.warp->firstRow]);
}

/// Makes the running warp's first ready group the active lanes, and returns their op.
inline const Op *takeFirstGroup(Context &context)
{
    LaneGroupList &ready = context.warp->ready;
    const LaneGroup &group = ready.groups[--ready.count];
    context.active = group.lanes;
    refreshLimit(context);
    return context.code + group.pc;
}

inline void pause(Context &context, YieldReason reason)
{
    context.pause = reason;
    context.limit = context.code;
}

/// Counts work that may repeat without end: a loop's round, or a call.
inline void spend(Context &context, std::int32_t ops)
{
    context.slice -= ops;
    if (context.slice < 0) {
        pause(context, YieldReason::SliceSpent);
    }
}

/// Notes that the active lanes may be waiting for another thread. After `patience` such looks in a loop,
/// they let others run.
inline void poll(Context &context, std::int32_t patience)
{
    context.block->polled = true;
    if (context.slice >= 0) {
        context.slice -= fullSlice / patience;
    }
}

/// Sends some of the active lanes to another op.
inline void divert(Context &context, LaneMask lanes, const Op *target)
{
    context.active &= ~lanes;
    insertReady(*context.warp, context.pcOf(*target), lanes);
    refreshLimit(context);
}

/// The part of branch() for lanes that disagree.
const Op *diverge(Context &context, const Op &op, LaneMask taken);

/// Sends the lanes in `taken` to the op at `op.offset`, and the other active lanes to the next.
[[gnu::always_inline]] inline const Op *branch(Context &context, const Op &op, LaneMask taken)
{
    taken &= context.active;
    if (taken == 0) {
        return proceed(context, &op + 1);
    }
    if (taken != context.active) {
        return diverge(context, op, taken);
    }
    if (op.offset <= 0) {
        spend(context, static_cast<std::int32_t>(1 - op.offset));
    }
    return proceed(context, &op + op.offset);
}

/// The handler of a branch on the predicate in operands[0], onto which Op::mode is XORed.
inline const Op *branchIf(Context &context, const Op &op)
{
    return branch(context, op, context.predicate(op.operands[0]) ^ op.mode);
}

/// The handler of a branch that all lanes take.
inline const Op *jump(Context &context, const Op &op)
{
    return branch(context, op, allLanes);
}

/// Ends some of the active lanes, and frees those who were waiting only for them.
void retire(Context &context, const Op &op, LaneMask lanes);

/// Some of the active lanes, as a finding names them.
FaultingThreads faultingOf(const Context &context, const Op &op, LaneMask lanes);

/// Reports what some of the active lanes did, and retires them. The rest go on, so that the finding can
/// say how many threads do the same.
void failLanes(Context &context, const Op &op, LaneMask lanes, const Fault &fault);

/// The same for a fault after which nothing should run.
void failLaunch(Context &context, const Op &op, LaneMask lanes, const Fault &fault);

void announce(const Context &context, const Op &op, const SyncEvent &event);
void announceDivergence(const Context &context, const Op &op, LaneMask taken);

// A barrier's op has these slots and modes.
enum BarrierSlot : std::uint8_t { BarrierNumber, BarrierThreads, BarrierVote };
enum BarrierMode : std::uint8_t { ArrivesOnly = 1, Votes = 2 };

const Op *arriveAtBarrier(Context &context, const Op &op);

/// The same for a plain `__syncthreads()`, with a short cut for a warp that arrives as one.
const Op *syncThreads(Context &context, const Op &op);

/// A barrier of the four warps of a warpgroup. Its op has their number of threads in BarrierThreads.
const Op *meetWarpgroup(Context &context, const Op &op);

/// The handler of `exit`.
const Op *finishLanes(Context &context, const Op &op);

// A warp collective is two ops with these slots: meetLanes, and then one that exchanges the values. Its
// lanes may meet at different instructions, so it must find all its operands here.
enum CollectiveSlot : std::uint8_t { Value, Flag, Members, First, Second, Third, Condition, CollectiveSlots };
enum MeetingMode : std::uint8_t { AnyInstruction, SameInstruction };
enum class ShuffleDirection : std::uint8_t { Up, Down, Butterfly, Indexed };

/// The lane that a shuffle reads from, unless that lies outside the reader's segment of the warp.
constexpr std::optional<unsigned> shufflePartner(ShuffleDirection direction, unsigned reader,
                                                 std::uint32_t operand, std::uint32_t shape)
{
    const auto lane = static_cast<int>(reader);
    const auto distance = static_cast<int>(operand % warpSize);
    const auto segmentBits = static_cast<int>((shape >> 8) % warpSize);
    const int segment = lane & segmentBits;
    const int bound = segment | (static_cast<int>(shape % warpSize) & ~segmentBits);
    const int partner = std::array{lane - distance, lane + distance, lane ^ distance,
                                   segment | (distance & ~segmentBits)}[static_cast<unsigned>(direction)];
    const bool isFound = direction == ShuffleDirection::Up ? partner >= bound : partner <= bound;
    return isFound ? std::optional<unsigned>(partner) : std::nullopt;
}

const Op *meetLanes(Context &context, const Op &op);

} // namespace warpglass::sim
