// Loads and stores in every state space.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

unsigned pieceBytes(AccessForm form)
{
    return std::min<unsigned>(form.elementBytes, 4);
}

/// When all lanes are at the same words of their stacks, those words are whole rows.
Row *stackRowsOf(const Context &context, const Op &op, LaneMask lanes)
{
    const auto form = std::bit_cast<AccessForm>(op.mode);
    const Row &low = context.row(op.operands[AddressLow]);
    const Row &high = context.row(op.operands[AddressHigh]);
    const unsigned first = firstLane(lanes);
    const std::uint64_t address = (std::uint64_t{high[first]} << 32 | low[first]) + op.offset;
    if (address::kindOf(address) != address::Kind::Local || form.elementBytes < 4
        || op.operands[AddressIndex] != Slot::Zero) {
        return nullptr;
    }
    const Region region = regionOf(context, address);
    if (lanesLikeFirst(high, lanesLikeFirst(low, lanes)) != lanes || !region.allows(address, form)) {
        return nullptr;
    }
    return &context.warp->stack[address::stackOffsetOf(address) / 4];
}

const Op *load(Context &context, const Op &op)
{
    loadLanes(context, op, context.active);
    return &op + 1;
}

/// Comes before a volatile or atomic load.
const Op *notePolling(Context &context, const Op &op)
{
    constexpr int patience = 32;
    poll(context, patience);
    return proceed(context, &op + 1);
}

const Op *store(Context &context, const Op &op)
{
    storeLanes(context, op, context.active);
    return &op + 1;
}

Handler handlerFor(Decoder &decoder, const AddressSlots &address, AccessForm form)
{
    const VectorHandlers *table = decoder.routine().vectorHandlers();
    const auto shape = shapeOf(form.bytes, form.elementBytes);
    const bool loads = form.kind == AccessKind::Read;
    // Only this host thread is at a block's shared memory.
    const bool isPlain = form.ordering == Ordering::Plain || address.addressing == Addressing::Shared;
    if (!table || !shape || !suitsWindow(address, form.bytes) || !isPlain) {
        return loads ? load : store;
    }
    return (loads ? table->loads : table->stores)[static_cast<std::size_t>(address.addressing)][*shape];
}

} // namespace

void loadLanes(Context &context, const Op &op, LaneMask lanes)
{
    if (const Row *rows = stackRowsOf(context, op, lanes)) {
        for (unsigned word = 0; word * 4 < std::bit_cast<AccessForm>(op.mode).bytes; ++word) {
            copyLanes(rows[word], context.row(op.operands[FirstData + word]), lanes);
        }
        return;
    }
    const Access access = accessOf(context, op, lanes);
    LaneData data{};
    transfer(context, op, access, data);
    const unsigned bytes = pieceBytes(access);
    const unsigned spareBits = 32 - 8 * bytes;
    const bool isSigned = std::bit_cast<AccessDetails>(op.table).signedData;
    for (unsigned offset = 0; offset < access.bytes; offset += bytes) {
        Row &row = context.row(op.operands[FirstData + offset / bytes]);
        for (const unsigned lane : LanesOf(lanes)) {
            const std::uint32_t top = data[lane][offset / 4] >> (offset % 4 * 8) << spareBits;
            row[lane] = isSigned ? static_cast<std::int32_t>(top) >> spareBits : top >> spareBits;
        }
    }
}

void storeLanes(Context &context, const Op &op, LaneMask lanes)
{
    if (Row *rows = stackRowsOf(context, op, lanes)) {
        for (unsigned word = 0; word * 4 < std::bit_cast<AccessForm>(op.mode).bytes; ++word) {
            copyLanes(context.row(op.operands[FirstData + word]), rows[word], lanes);
        }
        return;
    }
    LaneData data = dataToStore(context, op, lanes);
    transfer(context, op, accessOf(context, op, lanes), data);
}

LaneData dataToStore(const Context &context, const Op &op, LaneMask lanes)
{
    const auto form = std::bit_cast<AccessForm>(op.mode);
    const unsigned bytes = pieceBytes(form);
    const std::uint32_t mask = allLanes >> (32 - 8 * bytes);
    LaneData data{};
    for (unsigned offset = 0; offset < form.bytes; offset += bytes) {
        const Row &row = context.row(op.operands[FirstData + offset / bytes]);
        for (const unsigned lane : LanesOf(lanes)) {
            data[lane][offset / 4] |= (row[lane] & mask) << (offset % 4 * 8);
        }
    }
    return data;
}

bool suitsWindow(const AddressSlots &address, unsigned bytes)
{
    const bool canBeMisaligned =
        address.addressing == Addressing::Indexed && 1U << address.indexShift < bytes;
    return !canBeMisaligned;
}

bool emitAccess(Decoder &decoder, Op op, AddressSlots address, AccessForm form, AccessDetails details)
{
    op.operands[AddressLow] = address.low;
    op.operands[AddressHigh] = address.high;
    op.operands[AddressIndex] = address.index;
    op.offset = address.offset;
    op.mode = std::bit_cast<std::uint32_t>(form);
    details.addressing = address.addressing;
    details.indexShift = address.indexShift;
    details.signedIndex = address.signedIndex;
    op.table = std::bit_cast<std::uint32_t>(details);
    if (form.kind != AccessKind::Atomic && form.ordering != Ordering::Plain
        && address.addressing != Addressing::Shared) {
        decoder.routine().builder.kernel.communicates = true;
        decoder.routine().builder.kernel.usesGlobalFlags = true;
    }
    if (decoder.routine().builder.options.events.memory) {
        Op announcement = op;
        const VectorHandlers *table = decoder.routine().vectorHandlers();
        announcement.run =
            table ? table->announcements[static_cast<std::size_t>(address.addressing)] : announceAccess;
        decoder.emit(announcement);
    }
    return decoder.emit(op);
}

std::optional<Ordering> takeOrdering(Decoder &decoder)
{
    decoder.takeOneOf({"cta", "cluster", "gpu", "sys"});
    decoder.take("mmio");
    const auto choice = decoder.takeOneOf({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"});
    return choice ? std::optional(static_cast<Ordering>(*choice)) : std::nullopt;
}

bool takeCacheHints(Decoder &decoder)
{
    const bool hasPolicy = decoder.take("L2::cache_hint");
    if (hasPolicy) {
        decoder.operand(decoder.operandCount() - 1);
    }
    decoder.takeAllStartingWith("L1::");
    decoder.takeAllStartingWith("L2::");
    decoder.takeOneOf({"ca", "cg", "cs", "lu", "wb", "wt"});
    decoder.take("nc");
    return hasPolicy;
}

void emitStoreOfRows(Decoder &decoder, AddressSlots address, Slot rows, std::uint32_t bytes)
{
    for (std::uint32_t row = 0; row < rowsFor(bytes); ++row) {
        Op op{.run = store};
        op.operands[FirstData] = rowAfter(rows, row);
        emitAccess(decoder, op, {address.low, address.high, address.offset + 4 * row},
                   {.kind = AccessKind::Write});
    }
}

bool decodeLoadStore(Decoder &decoder)
{
    const bool loads = decoder.opcode() == "ld" || decoder.opcode() == "ldu";
    if ((!loads && decoder.opcode() != "st") || decoder.take("async")) {
        return false;
    }
    const StateSpace space = decoder.takeSpace();
    const DataType type = decoder.takeType().value_or(DataType::Pred);
    const Ordering ordering =
        decoder.take("cv") ? Ordering::Volatile : takeOrdering(decoder).value_or(Ordering::Plain);
    const auto vector = decoder.takeOneOf({"v2", "v4"});
    const auto values = decoder.items(loads ? 0 : 1);
    const std::size_t bytes = values.size() * ptx::sizeOf(type);
    takeCacheHints(decoder);
    if (values.size() != (vector ? 2U << *vector : 1) || bytes == 0 || bytes > 16) {
        return false;
    }
    const AddressSlots address = decoder.address(loads ? 1 : 0, space);
    const AccessForm form{loads ? AccessKind::Read : AccessKind::Write, ordering,
                          static_cast<std::uint8_t>(bytes), static_cast<std::uint8_t>(ptx::sizeOf(type))};
    Op op{.run = handlerFor(decoder, address, form)};
    const OperandRole role = loads ? OperandRole::Destination : OperandRole::Source;
    std::ranges::copy(decoder.itemRows(loads ? 0 : 1, type, role), &op.operands[FirstData]);
    if (loads && ordering != Ordering::Plain) {
        decoder.emit({notePolling});
    }
    return emitAccess(decoder, op, address, form, {.signedData = ptx::isSigned(type)});
}

} // namespace warpglass::sim
