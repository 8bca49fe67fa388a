// `mbarrier`: barriers that live in shared memory, and that threads arrive at and wait for separately.

#include "core/base/Wording.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"
#include "core/sim/run/PendingCopies.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::sim {
namespace {

/// The eight bytes of a barrier, which are opaque to a kernel. An arrival's token is the state before it.
struct MbarrierState
{
    std::uint64_t expected : 20;
    std::uint64_t pending : 20;
    std::int64_t
        bytes : 22; ///< Of copies that the phase also waits for. They may finish before they are announced.
    std::uint64_t isValid : 1;
    std::uint64_t phase : 1;
};

constexpr std::uint32_t largestCount = (1U << 20) - 1;

enum BarrierOperand : std::uint8_t { Amount = FirstData, Outcome };
enum class MbarrierAction : std::uint8_t { Initialise, Invalidate, Arrive, Drop, ExpectBytes, CompleteBytes };

/// What is wrong with the action, or nothing.
std::optional<Fault> apply(MbarrierAction action, MbarrierState &state, std::uint32_t amount)
{
    switch (action) {
    case MbarrierAction::Initialise:
        if (amount == 0 || amount > largestCount) {
            return Fault{FindingKind::Barrier,
                         fmt::format("set up a barrier for {}.", countText(amount, "arrival")),
                         fmt::format("A barrier counts 1 to {}.", groupedText(largestCount))};
        }
        state = {amount & largestCount, amount & largestCount, 0, 1, 0};
        return {};
    case MbarrierAction::Invalidate:
        state = {};
        return {};
    case MbarrierAction::Arrive:
    case MbarrierAction::Drop:
        if (amount > state.pending) {
            return Fault{FindingKind::Barrier, "arrived at a barrier that expected no more arrivals.",
                         "Was it set up for the right number of threads?"};
        }
        state.expected -= action == MbarrierAction::Drop ? amount : 0;
        state.pending -= amount;
        break;
    default:
        state.bytes += action == MbarrierAction::ExpectBytes ? std::int64_t{amount} : -std::int64_t{amount};
    }
    if (state.pending == 0 && state.bytes == 0) {
        state.pending = state.expected;
        state.phase ^= 1;
    }
    return {};
}

/// Where a lane's barrier is. If it has none, the lane is reported and the result is null.
std::byte *barrierOf(Context &context, const Op &op, const Access &access, unsigned lane, bool mustBeValid)
{
    const std::uint64_t address = access.addresses[lane];
    const Region region = regionOf(context, address);
    if (!region.allows(address, access)) {
        refuseAccess(context, op, access, laneBit(lane));
        return nullptr;
    }
    if (address::kindOf(address) != address::Kind::Shared) {
        failLanes(context, op, laneBit(lane),
                  {FindingKind::Barrier, "used an mbarrier that is not in shared memory."});
        return nullptr;
    }
    std::byte *memory = region.data + (address - region.start);
    MbarrierState state{};
    std::memcpy(&state, memory, sizeof state);
    if (mustBeValid && state.isValid == 0) {
        failLanes(context, op, laneBit(lane),
                  {FindingKind::Barrier, "used a barrier that was not set up.",
                   "Does one thread call `init`, with a `__syncthreads()` after it?"});
        return nullptr;
    }
    return memory;
}

template <MbarrierAction action>
const Op *change(Context &context, const Op &op)
{
    const Access access = accessOf(context, op, context.active);
    for (const unsigned lane : LanesOf(access.lanes)) {
        std::byte *memory = barrierOf(context, op, access, lane, action > MbarrierAction::Invalidate);
        if (!memory) {
            continue;
        }
        MbarrierState state{};
        std::memcpy(&state, memory, sizeof state);
        const auto token = std::bit_cast<std::uint64_t>(state);
        if (auto fault = apply(action, state, context.get<std::uint32_t>(op.operands[Amount], lane))) {
            failLanes(context, op, laneBit(lane), *fault);
        }
        if (action > MbarrierAction::Invalidate && state.phase != std::bit_cast<MbarrierState>(token).phase) {
            endCopyPhase(context, static_cast<std::uint32_t>(access.addresses[lane]));
        }
        std::memcpy(memory, &state, sizeof state);
        context.set(op.operands[Outcome], lane, token);
    }
    context.block->noteWrite(true);
    return &op + 1;
}

/// What the thread's copies do to a barrier, which tracks them from here on.
template <MbarrierAction action>
const Op *changeForCopies(Context &context, const Op &op)
{
    const Access access = accessOf(context, op, context.active);
    for (const unsigned lane : LanesOf(access.lanes)) {
        const auto barrier = static_cast<std::uint32_t>(access.addresses[lane]);
        trackCopies(context, lane, barrier, action == MbarrierAction::CompleteBytes);
    }
    return change<action>(context, op);
}

/// Waiting never blocks. A kernel has to ask again, and lets the others run in between.
template <bool byParity>
const Op *test(Context &context, const Op &op)
{
    const Access access = accessOf(context, op, context.active);
    LaneMask passed = 0;
    for (const unsigned lane : LanesOf(access.lanes)) {
        if (const std::byte *memory = barrierOf(context, op, access, lane, true)) {
            MbarrierState state{};
            std::memcpy(&state, memory, sizeof state);
            const Slot awaited = op.operands[Amount];
            const std::uint64_t phase =
                byParity ? context.get<std::uint32_t>(awaited, lane) % 2
                         : std::bit_cast<MbarrierState>(context.get<std::uint64_t>(awaited, lane)).phase;
            passed |= state.phase != phase ? laneBit(lane) : 0;
        }
    }
    std::uint64_t barrier = 0;
    for (const unsigned lane : LanesOf(passed)) {
        if (std::exchange(barrier, access.addresses[lane]) != access.addresses[lane]) {
            awaitTrackedCopies(context, static_cast<std::uint32_t>(barrier));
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
    emitAt(decoder, changeForCopies<MbarrierAction::Arrive>, barrier, Ordering::Release, count,
           decoder.scratch(2));
}

void emitBulkCompletion(Decoder &decoder, AddressSlots barrier, Slot bytes)
{
    emitAt(decoder, changeForCopies<MbarrierAction::CompleteBytes>, barrier, Ordering::Release, bytes,
           decoder.scratch(2));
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
