// The links of a carry chain, which add, subtract and multiply numbers that are wider than a register.

#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

enum CarrySlot : std::uint8_t { Sum, Left, Right, CarryIn, CarryOut };

/// Like the hardware, this subtracts by adding the complement. So the flag is set if there is no borrow.
template <class T, bool subtracts>
const Op *addWithCarry(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        const T right = context.get<T>(op.operands[Right], lane);
        const Uint128 sum = Uint128{context.get<T>(op.operands[Left], lane)} + (subtracts ? ~right : right)
                            + context.get<bool>(op.operands[CarryIn], lane);
        context.set(op.operands[Sum], lane, static_cast<T>(sum));
        context.set(op.operands[CarryOut], lane, sum >> 8 * sizeof(T) != 0);
    }
    return &op + 1;
}

template <class T>
bool decodeAs(Decoder &decoder, DataType type)
{
    const std::string_view opcode = decoder.opcode();
    const bool subtracts = opcode.starts_with("sub");
    Op op{.run = subtracts ? addWithCarry<T, true> : addWithCarry<T, false>};
    op.operands[Left] = decoder.source(1, type);
    op.operands[Right] = decoder.source(2, type);
    if (opcode.starts_with("mad")) {
        const auto half = decoder.takeOneOf({"lo", "hi"});
        if (!half) {
            return false;
        }
        const Handler high =
            ptx::isSigned(type) ? perLane<highProduct<std::make_signed_t<T>>> : perLane<highProduct<T>>;
        const Slot product = decoder.scratch(sizeof(T) / 4);
        decoder.emit(half == 0 ? perLane<lowProduct<T>> : high,
                     {product, op.operands[Left], op.operands[Right]});
        op.operands[Left] = product;
        op.operands[Right] = decoder.source(3, type);
    }
    op.operands[CarryIn] =
        opcode.ends_with('c') ? decoder.carry() : decoder.constant(subtracts, DataType::Pred);
    op.operands[CarryOut] = decoder.take("cc") ? decoder.carry() : decoder.scratch();
    op.operands[Sum] = decoder.destination(0, type);
    return decoder.emit(op);
}

} // namespace

bool decodeCarry(Decoder &decoder)
{
    constexpr std::array<std::string_view, 6> opcodes{"add", "addc", "sub", "subc", "mad", "madc"};
    if (std::ranges::find(opcodes, decoder.opcode()) == opcodes.end()) {
        return false;
    }
    const auto type = decoder.takeType();
    return ((type == DataType::U32 || type == DataType::S32) && decodeAs<std::uint32_t>(decoder, *type))
           || ((type == DataType::U64 || type == DataType::S64) && decodeAs<std::uint64_t>(decoder, *type));
}

} // namespace warpglass::sim
