// `cp.async`. The source is read at once, and arrives in shared memory at its wait.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"
#include "core/sim/run/PendingCopies.h"

namespace warpglass::sim {
namespace {

// The op has its target's address where a store has it. `Amount` says how many bytes come from the source.
enum CopySlot : std::uint8_t { SourceLow = FirstData, SourceHigh, Amount };

Access sourceOf(const Context &context, const Op &op, std::uint8_t bytes)
{
    const AddressSlots source{op.operands[SourceLow], op.operands[SourceHigh],
                              static_cast<std::int32_t>(op.table)};
    return accessAt(context, source, {.bytes = bytes}, context.active);
}

Access targetOf(const Context &context, const Op &op, std::uint8_t bytes)
{
    const AddressSlots target{op.operands[AddressLow], op.operands[AddressHigh], op.offset};
    return accessAt(context, target, {.kind = AccessKind::Write, .bytes = bytes}, context.active);
}

/// Only for those of `lanes` that have not failed since.
void read(Context &context, const Op &op, Access &access, LaneMask lanes, LaneData &data)
{
    access.lanes = lanes & context.active;
    announce(context, op, access, &data);
    transfer(context, op, access, data);
}

void advance(Access &access)
{
    for (std::uint64_t &address : access.addresses) {
        address += access.bytes;
    }
}

LaneMask lanesWithAtLeast(const Context &context, const Op &op, std::uint64_t bytes)
{
    LaneMask lanes = 0;
    for (const unsigned lane : LanesOf(context.active)) {
        lanes |= context.row(op.operands[Amount])[lane] >= bytes ? laneBit(lane) : 0;
    }
    return lanes;
}

/// Op::mode is the size. Lanes that take less than that from the source fill the rest with zeros.
const Op *copy(Context &context, const Op &op)
{
    const auto bytes = static_cast<std::uint8_t>(op.mode);
    const LaneMask whole = lanesWithAtLeast(context, op, bytes);
    LaneData data{};
    Access source = sourceOf(context, op, bytes);
    read(context, op, source, whole, data);

    Access single = source;
    single.bytes = 1;
    single.elementBytes = 1;
    for (unsigned offset = 0; offset < bytes && (context.active & ~whole) != 0; ++offset) {
        LaneData piece{};
        read(context, op, single, lanesWithAtLeast(context, op, offset + 1) & ~whole, piece);
        for (const unsigned lane : LanesOf(single.lanes)) {
            data[lane][offset / 4] |= piece[lane][0] << (offset % 4 * 8);
        }
        advance(single);
    }

    const Access target = targetOf(context, op, bytes);
    announce(context, op, target, &data);
    startCopies(context, op, source, target, data);
    return &op + 1;
}

const Op *commit(Context &context, const Op &op)
{
    commitCopies(context);
    return &op + 1;
}

/// Op::mode is how many commits a copy must have seen to be waited for.
const Op *await(Context &context, const Op &op)
{
    awaitCopies(context, op.mode);
    return &op + 1;
}

const Op *amountUnless(Context &context, const Op &op)
{
    fillLanes(context.row(op.operands[0]), op.mode, context.active);
    fillLanes(context.row(op.operands[0]), 0, context.active & context.predicate(op.operands[1]));
    return &op + 1;
}

bool emitCopy(Decoder &decoder, Op op)
{
    const AddressSlots target = decoder.address(0, StateSpace::Shared);
    const AddressSlots source = decoder.address(1, StateSpace::Global);
    op.operands[AddressLow] = target.low;
    op.operands[AddressHigh] = target.high;
    op.operands[SourceLow] = source.low;
    op.operands[SourceHigh] = source.high;
    op.offset = target.offset;
    op.table = static_cast<std::uint32_t>(source.offset);
    return source.offset == static_cast<std::int32_t>(source.offset) && decoder.emit(op);
}

bool decodeCopy(Decoder &decoder)
{
    const std::size_t operands = decoder.operandCount() - (takeCacheHints(decoder) ? 1 : 0);
    if (decoder.takeSpace() != StateSpace::Shared || decoder.takeSpace() != StateSpace::Global) {
        return false;
    }
    const ptx::Operand &size = decoder.operand(2);
    if (size.kind != ptx::Operand::Kind::Integer
        || (size.value != 4 && size.value != 8 && size.value != 16)) {
        return false;
    }
    Op op{.run = copy, .mode = static_cast<std::uint32_t>(size.value)};
    const ptx::Operand &amount = operands > 3 ? decoder.operand(3) : size;
    if (amount.kind == ptx::Operand::Kind::Register
        && decoder.routine().function.registers[amount.index].type == DataType::Pred) {
        op.operands[Amount] = decoder.scratch();
        decoder.emit(amountUnless, {op.operands[Amount], decoder.source(amount, DataType::Pred)}, op.mode);
    } else {
        op.operands[Amount] = decoder.source(amount, DataType::U32);
    }
    return emitCopy(decoder, op);
}

} // namespace

bool decodeAsyncCopy(Decoder &decoder)
{
    if (decoder.opcode() != "cp" || !decoder.take("async") || decoder.take("bulk")
        || decoder.take("reduce")) {
        return false;
    }
    if (decoder.take("commit_group")) {
        return decoder.emit({commit});
    }
    if (decoder.take("wait_all")) {
        return decoder.emit({await});
    }
    if (decoder.take("wait_group")) {

        return decoder.emitGroupWait({.run = await, .mode = 1});
    }
    if (decoder.take("mbarrier") && decoder.take("arrive") && decoder.take("b64")) {
        const AddressSlots barrier = decoder.address(0, decoder.takeSpace());
        // Without `noinc` the arrival comes with one more to wait for, which cancels it.
        emitCopyArrival(decoder, barrier, decoder.constant(decoder.take("noinc") ? 1 : 0));
        return true;
    }
    return decodeCopy(decoder);
}

} // namespace warpglass::sim
