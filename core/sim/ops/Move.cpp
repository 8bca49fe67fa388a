// Moving and packing values, and converting pointers.

#include "core/sim/decode/Syntax.h"
#include "core/sim/ops/PerLane.h"
#include "core/sim/run/Cluster.h"

namespace warpglass::sim {
namespace {

/// The mode is the width of a part in bits.
std::uint32_t joinParts(Mode mode, std::uint32_t first, std::uint32_t second, std::uint32_t third,
                        std::uint32_t fourth)
{
    if (static_cast<std::uint32_t>(mode) == 16) {
        return (first & 0xffff) | second << 16;
    }
    return (first & 0xff) | (second & 0xff) << 8 | (third & 0xff) << 16 | fourth << 24;
}

std::uint32_t shiftDown(Mode bits, std::uint32_t word)
{
    return word >> static_cast<std::uint32_t>(bits);
}

std::optional<DataType> partType(DataType whole, std::size_t parts)
{
    if ((parts != 2 && parts != 4) || ptx::sizeOf(whole) < parts) {
        return std::nullopt;
    }
    return static_cast<DataType>(static_cast<int>(DataType::B8)
                                 + std::countr_zero(ptx::sizeOf(whole) / parts));
}

bool decodePack(Decoder &decoder, DataType type)
{
    const auto parts = decoder.items(1);
    const auto part = partType(type, parts.size());
    if (!part) {
        return false;
    }
    const unsigned bytes = ptx::sizeOf(*part);
    const Slot whole = decoder.destination(0, type);
    for (unsigned row = 0; row < rowsOf(type); ++row) {
        if (bytes >= 4) {
            const Slot from = decoder.source(parts[row * 4 / bytes], *part);
            decoder.emitRowCopy(rowAfter(whole, row), rowAfter(from, row % rowsOf(*part)));
            continue;
        }
        Op::Slots operands{rowAfter(whole, row)};
        for (unsigned index = 0; index < 4 / bytes && index < parts.size(); ++index) {
            operands[index + 1] = decoder.source(parts[row * 4 / bytes + index], *part);
        }
        decoder.emit(perLane<joinParts>, operands, 8 * bytes);
    }
    return true;
}

bool decodeUnpack(Decoder &decoder, DataType type)
{
    const auto parts = decoder.items(0);
    const auto part = partType(type, parts.size());
    if (!part) {
        return false;
    }
    const Slot whole = decoder.source(1, type);
    for (unsigned index = 0; index < parts.size(); ++index) {
        const unsigned offset = index * ptx::sizeOf(*part);
        const Slot from = rowAfter(whole, offset / 4);
        if (offset % 4 == 0) {
            decoder.emitCopy(parts[index], from, *part);
        } else {
            decoder.emit(perLane<shiftDown>, {decoder.destination(parts[index], *part), from},
                         offset % 4 * 8);
        }
    }
    return true;
}

bool decodeMov(Decoder &decoder)
{
    const auto type = decoder.takeType();
    if (!type) {
        return false;
    }
    if (decoder.items(1).size() > 1) {
        return decodePack(decoder, *type);
    }
    if (decoder.items(0).size() > 1) {
        return decodeUnpack(decoder, *type);
    }
    return decoder.emitCopy(decoder.items(0)[0], decoder.source(decoder.items(1)[0], *type), *type);
}

/// Only shared addresses differ from their generic form.
bool decodeCvta(Decoder &decoder)
{
    const bool toGeneric = !decoder.take("to");
    const StateSpace space = decoder.takeSpace();
    if (decoder.takeType() != DataType::U64 || space == StateSpace::Generic) {
        return false;
    }
    const Slot from = decoder.source(1, DataType::U64);
    if (space != StateSpace::Shared) {
        return decoder.emitCopy(decoder.operand(0), from, DataType::U64);
    }
    const Slot to = decoder.destination(0, DataType::U64);
    decoder.emitRowCopy(to, from);
    return decoder.emitRowCopy(rowAfter(to), decoder.constant(toGeneric ? address::sharedHighWord : 0));
}

StateSpace spaceOf(const Context &context, std::uint64_t address)
{
    switch (address::kindOf(address)) {
    case address::Kind::Shared:
        return StateSpace::Shared;
    case address::Kind::Local:
        return StateSpace::Local;
    case address::Kind::Argument:
        return StateSpace::Param;
    default:
        return regionOf(context, address).constant ? StateSpace::Const : StateSpace::Global;
    }
}

/// Op::table is 1 if other blocks' shared memory counts.
const Op *isInSpace(Context &context, const Op &op)
{
    const auto wanted = static_cast<StateSpace>(op.mode);
    for (const unsigned lane : LanesOf(context.active)) {
        const auto address = context.get<std::uint64_t>(op.operands[1], lane);
        const StateSpace space = spaceOf(context, address);
        const bool isElsewhere = space == StateSpace::Shared && op.table == 0
                                 && resolveInCluster(context, address).block != context.block;
        context.set(op.operands[0], lane,
                    (space == wanted && !isElsewhere)
                        || (space == StateSpace::Param && wanted == StateSpace::Global));
    }
    return &op + 1;
}

} // namespace

bool decodeMove(Decoder &decoder)
{
    if (decoder.opcode() == "isspacep") {
        return decoder.emit({isInSpace,
                             {decoder.destination(0, DataType::Pred), decoder.source(1, DataType::U64)},
                             static_cast<std::uint32_t>(decoder.takeSpace()),
                             hasModifier(decoder.instruction(), "shared::cluster") ? 1U : 0U});
    }
    return (decoder.opcode() == "mov" && decodeMov(decoder))
           || (decoder.opcode() == "cvta" && decodeCvta(decoder));
}

} // namespace warpglass::sim
