// Counting and finding bits, and moving fields and bytes within a register.

#include "core/base/Bytes.h"
#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

using Word = std::uint32_t;
constexpr Word notFound = 0xffffffff;

template <class T>
constexpr Word widthOf = 8 * sizeof(T);

template <class T>
Word countOnes(T a)
{
    return std::popcount(a);
}

template <class T>
Word leadingZeros(T a)
{
    return std::countl_zero(a);
}

template <class T>
T reversed(T a)
{
    // Swaps the halves, then the halves of each half, and so on.
    auto mask = static_cast<T>(-1);
    for (Word half = widthOf<T> / 2; half != 0; half /= 2) {
        mask ^= mask << half;
        a = (a >> half & mask) | (a << half & ~mask);
    }
    return a;
}

/// The place of the highest bit that differs from the sign, counted from the bottom or from the top.
template <class T, bool fromTop>
Word highestBit(T a)
{
    const auto bits = static_cast<std::make_unsigned_t<T>>(std::cmp_less(a, 0) ? ~a : a);
    if (bits == 0) {
        return notFound;
    }
    return fromTop ? std::countl_zero(bits) : std::bit_width(bits) - 1;
}

/// The place of the `count`th set bit from `start` on, downwards if the count is negative.
Word nthSetBit(Word bits, Word start, std::int32_t count)
{
    if (count == 0) {
        return start < 32 && (bits >> start & 1) != 0 ? start : notFound;
    }
    const int step = count > 0 ? 1 : -1;
    for (Word place = start; place < 32; place += step) {
        count -= (bits >> place & 1) != 0 ? step : 0;
        if (count == 0) {
            return place;
        }
    }
    return notFound;
}

template <class T>
T extractField(T a, Word start, Word length)
{
    start &= 0xff;
    length &= 0xff;
    if (length == 0 || (start >= widthOf<T> && std::is_unsigned_v<T>)) {
        return 0;
    }
    const T shifted = a >> std::min(start, widthOf<T> - 1);
    return static_cast<T>(extended(shifted, std::min(length, widthOf<T>), std::is_signed_v<T>));
}

template <class T>
T insertField(T field, T into, Word start, Word length)
{
    start &= 0xff;
    if (start >= widthOf<T>) {
        return into;
    }
    const auto mask = static_cast<T>(lowBits(length & 0xff) << start);
    return (into & ~mask) | (field << start & mask);
}

template <class T>
T extendField(ShiftMode excess, T a, Word length)
{
    return extractField(a, 0, limited(excess, length));
}

Word fieldMask(ShiftMode excess, Word start, Word length)
{
    return lowBits(limited(excess, length)) << limited(excess, start);
}

/// Each hexadecimal digit of the selector picks one of the eight bytes, or 8 more for its sign.
Word permute(Word low, Word high, Word selector)
{
    const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
    Word result = 0;
    for (unsigned place = 0; place < 4; ++place) {
        const Word digit = selector >> 4 * place;
        const Word byte = bytes >> 8 * (digit & 7) & 0xff;
        result |= ((digit & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * place;
    }
    return result;
}

/// Each of `prmt`'s named modes stands for four selectors.
Word permuteByMode(Mode mode, Word low, Word high, Word choice)
{
    static constexpr auto selectors = std::to_array<std::array<Word, 4>>({
        {0x3210, 0x4321, 0x5432, 0x6543}, // f4e
        {0x5670, 0x6701, 0x7012, 0x0123}, // b4e
        {0x0000, 0x1111, 0x2222, 0x3333}, // rc8
        {0x3210, 0x3211, 0x3222, 0x3333}, // ecl
        {0x0000, 0x1110, 0x2210, 0x3210}, // ecr
        {0x1010, 0x3232, 0x1010, 0x3232}, // rc16
    });
    return permute(low, high, selectors[static_cast<Word>(mode)][choice % 4]);
}

template <class T>
bool decodeAs(Decoder &decoder)
{
    using Bits = std::make_unsigned_t<T>;
    const std::string_view opcode = decoder.opcode();
    if (opcode == "bfind") {
        return decoder.take("shiftamt") ? emitPerLane<highestBit<T, true>>(decoder)
                                        : emitPerLane<highestBit<T, false>>(decoder);
    }
    return (opcode == "popc" && emitPerLane<countOnes<Bits>>(decoder))
           || (opcode == "clz" && emitPerLane<leadingZeros<Bits>>(decoder))
           || (opcode == "brev" && emitPerLane<reversed<Bits>>(decoder))
           || (opcode == "bfe" && emitPerLane<extractField<T>>(decoder))
           || (opcode == "bfi" && emitPerLane<insertField<Bits>>(decoder));
}

template <class T>
bool decodeWord(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "prmt") {
        const auto mode = decoder.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
        return mode ? emitPerLane<permuteByMode>(decoder, *mode) : emitPerLane<permute>(decoder);
    }
    if (const auto excess = decoder.takeOneOf({"wrap", "clamp"})) {
        return (opcode == "szext" && emitPerLane<extendField<T>>(decoder, *excess))
               || (opcode == "bmsk" && emitPerLane<fieldMask>(decoder, *excess));
    }
    return opcode == "fns" ? emitPerLane<nthSetBit>(decoder) : decodeAs<T>(decoder);
}

} // namespace

bool decodeBitField(Decoder &decoder)
{
    return withInteger(decoder.takeType(), [&]<class T>(T) {
        if constexpr (sizeof(T) == 4) {
            return decodeWord<T>(decoder);
        } else if constexpr (sizeof(T) == 8) {
            return decodeAs<T>(decoder);
        }
        return false;
    });
}

} // namespace warpglass::sim
