// Logic and shifts.

#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"

#include <functional>

namespace warpglass::sim {
namespace {

template <class T, class Operation>
T bitwise(T a, T b)
{
    return static_cast<T>(Operation()(a, b));
}

template <class T>
T invert(T a)
{
    if constexpr (std::is_same_v<T, bool>) {
        return !a;
    } else {
        return static_cast<T>(~a);
    }
}

template <class T>
T shiftLeft(T a, std::uint32_t by)
{
    return by >= 8 * sizeof(T) ? T{0} : static_cast<T>(static_cast<std::uint64_t>(a) << by);
}

template <class T>
T shiftRight(T a, std::uint32_t by)
{
    constexpr std::uint32_t widest = 8 * sizeof(T) - 1;
    return by > widest && std::is_unsigned_v<T> ? T{0} : static_cast<T>(a >> std::min(by, widest));
}

template <class T>
T isZero(T a)
{
    return a == 0;
}

/// Bit `4a + 2b + c` of the table is the result for those three bits.
std::uint32_t lookUp(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t table)
{
    const auto choose = [](std::uint32_t bits, std::uint32_t ifSet, std::uint32_t ifClear) {
        return (bits & ifSet) | (~bits & ifClear);
    };
    const auto byC = [&](unsigned entry) {
        return choose(c, -(table >> (entry + 1) & 1), -(table >> entry & 1));
    };
    return choose(a, choose(b, byC(6), byC(4)), choose(b, byC(2), byC(0)));
}

/// Shifts the 64 bits of two words, and keeps the word that they move towards.
template <bool left>
std::uint32_t funnelShift(ShiftMode excess, std::uint32_t low, std::uint32_t high, std::uint32_t by)
{
    const std::uint64_t pair = std::uint64_t{high} << 32 | low;
    by = limited(excess, by);
    return left ? pair << by >> 32 : pair >> by;
}

bool decodeFunnelShift(Decoder &decoder)
{
    const auto excess = decoder.takeOneOf({"wrap", "clamp"});
    return excess
           && ((decoder.take("l") && emitPerLane<funnelShift<true>>(decoder, *excess))
               || (decoder.take("r") && emitPerLane<funnelShift<false>>(decoder, *excess)));
}

template <class T>
bool decodeLogic(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    return (opcode == "and" && emitPerLane<bitwise<T, std::bit_and<>>>(decoder))
           || (opcode == "or" && emitPerLane<bitwise<T, std::bit_or<>>>(decoder))
           || (opcode == "xor" && emitPerLane<bitwise<T, std::bit_xor<>>>(decoder))
           || (opcode == "not" && emitPerLane<invert<T>>(decoder));
}

template <class T>
bool decodeAs(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    using Bits = std::make_unsigned_t<T>;
    return decodeLogic<Bits>(decoder) || (opcode == "cnot" && emitPerLane<isZero<Bits>>(decoder))
           || (opcode == "shl" && emitPerLane<shiftLeft<Bits>>(decoder))
           || (opcode == "shr" && emitPerLane<shiftRight<T>>(decoder));
}

} // namespace

bool decodeBits(Decoder &decoder)
{
    const auto type = decoder.takeType();
    if (type == DataType::Pred) {
        return decodeLogic<bool>(decoder);
    }
    if (decoder.opcode() == "lop3") {
        return type == DataType::B32 && emitPerLane<lookUp>(decoder);
    }
    if (decoder.opcode() == "shf") {
        return type == DataType::B32 && decodeFunnelShift(decoder);
    }
    return withInteger(type, [&]<class T>(T) { return decodeAs<T>(decoder); });
}

} // namespace warpglass::sim
