// `cp.async`, and its bulk form without tensors. The source is read at once. What goes to shared memory
// arrives at its wait, and what goes to global memory at once.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"
#include "core/sim/run/PendingCopies.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

// The op has its target's address where a store has it. `Amount` says how many bytes come from the source.
enum CopySlot : std::uint8_t { SourceLow = FirstData, SourceHigh, Amount };

constexpr std::uint8_t widestPiece = 16;
constexpr std::uint32_t bulkMode = 0;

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
void move(Context &context, const Op &op, Access &access, LaneMask lanes, LaneData &data)
{
    access.lanes = lanes & context.active;
    if (access.lanes == 0) {
        return;
    }
    announce(context, op, access, &data);
    if (access.kind == AccessKind::Write
        && address::kindOf(access.addresses[firstLane(access.lanes)]) == address::Kind::Shared) {
        startCopies(context, op, access, data, op.mode == bulkMode);
    } else {
        transfer(context, op, access, data);
    }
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
    move(context, op, source, whole, data);
    source.bytes = 1;
    source.elementBytes = 1;
    for (unsigned offset = 0; offset < bytes && (context.active & ~whole) != 0; ++offset) {
        LaneData piece{};
        move(context, op, source, lanesWithAtLeast(context, op, offset + 1) & ~whole, piece);
        for (const unsigned lane : LanesOf(source.lanes)) {
            data[lane][offset / 4] |= piece[lane][0] << (offset % 4 * 8);
        }
        advance(source);
    }
    Access target = targetOf(context, op, bytes);
    move(context, op, target, allLanes, data);
    return &op + 1;
}

/// One end is in shared memory, whose bounds end the loop whatever the size.
const Op *copyInBulk(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        if (const std::uint32_t bytes = context.row(op.operands[Amount])[lane]; bytes % widestPiece != 0) {
            failLanes(
                context, op, laneBit(lane),
                {FindingKind::Misaligned,
                 fmt::format("copied {} bytes in bulk, which is no multiple of {}.", bytes, widestPiece)});
        }
    }
    Access source = sourceOf(context, op, widestPiece);
    Access target = targetOf(context, op, widestPiece);
    LaneData data{};
    std::uint32_t pieces = 0;
    while (const LaneMask lanes = lanesWithAtLeast(context, op, std::uint64_t{++pieces} * widestPiece)) {
        move(context, op, source, lanes, data);
        move(context, op, target, lanes, data);
        advance(source);
        advance(target);
    }
    spend(context, static_cast<std::int32_t>(pieces));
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

bool emitCopy(Decoder &decoder, Op op, StateSpace to, StateSpace from)
{
    const AddressSlots target = decoder.address(0, to);
    const AddressSlots source = decoder.address(1, from);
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
    return emitCopy(decoder, op, StateSpace::Shared, StateSpace::Global);
}

bool decodeBulkCopy(Decoder &decoder)
{
    takeCacheHints(decoder);
    // A block that is in no cluster is a cluster by itself.
    const StateSpace to = decoder.take("shared::cluster") ? StateSpace::Shared : decoder.takeSpace();
    const StateSpace from = decoder.takeSpace();
    const bool signals = decoder.take("mbarrier::complete_tx::bytes");
    if ((to != StateSpace::Shared && from != StateSpace::Shared)
        || (!signals && !decoder.take("bulk_group"))) {
        return false;
    }
    Op op{.run = copyInBulk, .mode = bulkMode};
    op.operands[Amount] = decoder.source(2, DataType::U32);
    if (!emitCopy(decoder, op, to, from)) {
        return false;
    }
    if (signals) {
        emitBulkCompletion(decoder, decoder.address(3, StateSpace::Shared), op.operands[Amount]);
    }
    return true;
}

} // namespace

bool decodeAsyncCopy(Decoder &decoder)
{
    if (decoder.opcode() != "cp" || !decoder.take("async")) {
        return false;
    }
    const bool isBulk = decoder.take("bulk");
    if (decoder.take("commit_group")) {
        return isBulk || decoder.emit({commit});
    }
    if (decoder.take("wait_all")) {
        return decoder.emit({await});
    }
    if (decoder.take("wait_group")) {
        decoder.take("read");
        const ptx::Operand &pending = decoder.operand(0);
        return pending.kind == ptx::Operand::Kind::Integer
               && (isBulk || decoder.emit(await, {}, static_cast<std::uint32_t>(pending.value) + 1));
    }
    if (decoder.take("mbarrier") && decoder.take("arrive") && decoder.take("b64")) {
        const AddressSlots barrier = decoder.address(0, decoder.takeSpace());
        // Without `noinc` the arrival comes with one more to wait for, which cancels it.
        emitCopyArrival(decoder, barrier, decoder.constant(decoder.take("noinc") ? 1 : 0));
        return true;
    }
    return isBulk ? decodeBulkCopy(decoder) : decodeCopy(decoder);
}

} // namespace warpglass::sim
