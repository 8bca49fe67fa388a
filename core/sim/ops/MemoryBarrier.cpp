// `mbarrier`: barriers that live in shared memory, and that threads arrive at and wait for separately.

#include "core/sim/Kernel.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/AsyncTransfers.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/Mbarrier.h"
#include "core/sim/run/PendingCopies.h"

namespace warpglass::sim {
namespace {

enum BarrierOperand : std::uint8_t { Amount = FirstData, Outcome };

template <MbarrierAction action>
const Op *change(Context &context, const Op &op)
{
    const Access access = accessOf(context, op, context.active);
    for (const unsigned lane : LanesOf(access.lanes)) {
        const ClusterAddress barrier =
            findMbarrier(context, op, access, lane, action > MbarrierAction::Invalidate);
        if (barrier.block != nullptr) {
            const auto amount = context.get<std::uint32_t>(op.operands[Amount], lane);
            const MbarrierState token = changeMbarrier(context, op, lane, barrier, action, amount);
            context.set(op.operands[Outcome], lane, std::bit_cast<std::uint64_t>(token));
        }
    }
    return &op + 1;
}

/// The barrier tracks the thread's copies from here on.
const Op *arriveForCopies(Context &context, const Op &op)
{
    const Access access = accessOf(context, op, context.active);
    for (const unsigned lane : LanesOf(access.lanes)) {
        trackCopies(context, lane, resolveInCluster(context, access.addresses[lane]).local);
    }
    return change<MbarrierAction::Arrive>(context, op);
}

/// Waiting never blocks. A kernel has to ask again, and lets the others run in between.
template <bool byParity>
const Op *test(Context &context, const Op &op)
{
    const Access access = accessOf(context, op, context.active);
    const Slot awaited = op.operands[Amount];
    LaneMask passed = 0;
    std::uint32_t lastPassed = 0;
    for (const unsigned lane : LanesOf(access.lanes)) {
        const auto [owner, barrier] = findMbarrier(context, op, access, lane, true);
        if (owner == nullptr) {
            continue;
        }
        const MbarrierState state = mbarrierAt(*owner, barrier);
        const std::uint64_t phase =
            byParity ? context.get<std::uint32_t>(awaited, lane) % 2
                     : std::bit_cast<MbarrierState>(context.get<std::uint64_t>(awaited, lane)).phase;
        if (state.phase == phase) {
            context.block->waitedInVain |= state.lacksOnlyBytes() || !context.kernel->usesGlobalFlags;
            continue;
        }
        passed |= laneBit(lane);
        if (std::exchange(lastPassed, barrier) != barrier) {
            awaitTrackedCopies(context, barrier);
            awaitLoads(context, barrier);
        }
    }
    context.setPredicate(op.operands[Outcome], passed);
    if (passed != context.active) {
        poll(context, 1);
    }
    return &op + 1;
}

const Op *pendingCount(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        context.set<std::uint32_t>(
            op.operands[0], lane,
            std::bit_cast<MbarrierState>(context.get<std::uint64_t>(op.operands[1], lane)).pending);
    }
    return &op + 1;
}

/// An Observer sees an atomic access, with the ordering that the barrier gives.
bool emitAt(Decoder &decoder, Handler handler, AddressSlots barrier, Ordering ordering, Slot amount,
            Slot outcome)
{
    Op op{.run = handler};
    op.operands[Amount] = amount;
    op.operands[Outcome] = outcome;
    return emitAccess(decoder, op, barrier,
                      {AccessKind::Atomic, ordering, sizeof(MbarrierState), sizeof(MbarrierState)});
}

bool decodeArrival(Decoder &decoder, StateSpace space, Handler handler)
{
    const Ordering ordering = takeOrdering(decoder).value_or(Ordering::Release);
    const AddressSlots barrier = decoder.address(1, space);
    Slot count = decoder.operandCount() > 2 ? decoder.source(2, DataType::U32) : decoder.constant(1);
    decoder.take("noComplete");
    if (decoder.take("expect_tx")) {
        emitAt(decoder, change<MbarrierAction::ExpectBytes>, barrier, Ordering::Relaxed, count,
               decoder.scratch(2));
        count = decoder.constant(1);
    }
    return emitAt(decoder, handler, barrier, ordering, count, decoder.destination(0, DataType::B64));
}

bool decodeWait(Decoder &decoder, StateSpace space)
{
    const Ordering ordering = takeOrdering(decoder).value_or(Ordering::Acquire);
    const bool byParity = decoder.take("parity");
    if (decoder.operandCount() > 3) {
        decoder.operand(3); // How long it may block.
    }
    const AddressSlots barrier = decoder.address(1, space);
    const Slot awaited = decoder.source(2, byParity ? DataType::U32 : DataType::B64);
    return emitAt(decoder, byParity ? test<true> : test<false>, barrier, ordering, awaited,
                  decoder.destination(0, DataType::Pred));
}

} // namespace

void emitCopyArrival(Decoder &decoder, AddressSlots barrier, Slot count)
{
    emitAt(decoder, arriveForCopies, barrier, Ordering::Release, count, decoder.scratch(2));
}

bool decodeMemoryBarrier(Decoder &decoder)
{
    if (decoder.opcode() != "mbarrier" || !decoder.take("b64")) {
        return false;
    }
    const StateSpace space = decoder.takeSpace();
    if (const auto drops = decoder.takeOneOf({"arrive", "arrive_drop"})) {
        return decodeArrival(decoder, space,
                             drops == 1 ? change<MbarrierAction::Drop> : change<MbarrierAction::Arrive>);
    }
    if (decoder.takeOneOf({"test_wait", "try_wait"})) {
        return decodeWait(decoder, space);
    }
    if (decoder.take("pending_count")) {
        const Slot token = decoder.source(1, DataType::B64);
        return decoder.emit(pendingCount, {decoder.destination(0, DataType::U32), token});
    }
    constexpr std::array handlers{change<MbarrierAction::Invalidate>, change<MbarrierAction::Initialise>,
                                  change<MbarrierAction::ExpectBytes>, change<MbarrierAction::CompleteBytes>};
    const auto action = decoder.takeOneOf({"inval", "init", "expect_tx", "complete_tx"});
    if (!action) {
        return false;
    }
    const AddressSlots barrier = decoder.address(0, space);
    const Slot amount = action == 0 ? Slot::Zero : decoder.source(1, DataType::U32);
    return emitAt(decoder, handlers[*action], barrier, takeOrdering(decoder).value_or(Ordering::Relaxed),
                  amount, decoder.scratch(2));
}

} // namespace warpglass::sim
