// Conversions between all integer and floating-point types.
//
// The functions are templates only over how a value lies in registers: a Word holds any type of up to
// 32 bits, and the ConvertMode says which. A float goes by way of a double, which holds each of them exactly.

#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

using Word = std::uint32_t;
using Long = std::uint64_t;

struct ConvertMode
{
    DataType to = DataType::U32;
    DataType from = DataType::U32;
    Rounding rounding = Rounding::NearestEven;
    bool toWhole : 1;     ///< `.rni` and its kin
    bool flushes : 1;     ///< `.ftz`
    bool saturates : 1;   ///< `.sat`
    bool rectifies : 1;   ///< `.relu`
    bool staysFinite : 1; ///< `.satfinite`
    std::uint8_t unused : 3;
};

constexpr unsigned widthOf(DataType integer)
{
    return 8U << (static_cast<int>(integer)
                  - static_cast<int>(ptx::isSigned(integer) ? DataType::S8 : DataType::U8));
}

Int128 integerOf(Long bits, DataType type)
{
    const std::int64_t value = extended(bits, widthOf(type), ptx::isSigned(type));
    return ptx::isSigned(type) ? Int128{value} : Int128{static_cast<Long>(value)};
}

Long largestOf(DataType integer)
{
    return ~0ULL >> (64 - widthOf(integer) + (ptx::isSigned(integer) ? 1 : 0));
}

std::int64_t smallestOf(DataType integer)
{
    return ptx::isSigned(integer) ? static_cast<std::int64_t>(~largestOf(integer)) : 0;
}

double roundedToWhole(double value, Rounding rounding)
{
    switch (rounding) {
    case Rounding::TowardZero:
        return std::trunc(value);
    case Rounding::Down:
        return std::floor(value);
    case Rounding::Up:
        return std::ceil(value);
    default:
        return std::rint(value);
    }
}

double realOf(ConvertMode conversion, Long bits)
{
    double value = 0;
    if (conversion.from == DataType::F32) {
        const auto single = std::bit_cast<float>(static_cast<Word>(bits));
        value = conversion.flushes ? flushed(single) : single;
    } else {
        value = conversion.from == DataType::F64 ? std::bit_cast<double>(bits)
                                                 : formatOf(conversion.from).decode(bits);
    }
    return conversion.toWhole ? roundedToWhole(value, conversion.rounding) : value;
}

Long bitsOf(ConvertMode conversion, double value)
{
    if (conversion.saturates) {
        value = saturated(value);
    } else if (conversion.rectifies && value <= 0) {
        value = 0;
    }
    if (conversion.to == DataType::F64) {
        return std::bit_cast<Long>(value);
    }
    if (conversion.to == DataType::F32 && conversion.rounding == Rounding::NearestEven
        && !conversion.flushes) {
        return std::bit_cast<Word>(canonical(static_cast<float>(value)));
    }
    const FloatFormat &target = formatOf(conversion.to);
    if (conversion.staysFinite) {
        const double largest = target.decode(target.largest());
        value = std::clamp(value, -largest, largest);
    }
    if (conversion.flushes && conversion.to == DataType::F32 && target.vanishes(value, conversion.rounding)) {
        value = std::copysign(0.0, value);
    }
    const Long bits = conversion.rounding == Rounding::NearestEven
                          ? target.encode(value)
                          : target.encode(value, conversion.rounding);
    return bits << (conversion.to == DataType::TF32 ? 13 : 0);
}

template <class Out, class In>
Out integerToInteger(ConvertMode conversion, In bits)
{
    const Int128 value = integerOf(bits, conversion.from);
    if (conversion.saturates) {
        return static_cast<Out>(
            std::clamp<Int128>(value, smallestOf(conversion.to), largestOf(conversion.to)));
    }
    return static_cast<Out>(integerOf(static_cast<Long>(value), conversion.to));
}

template <class Out, class In>
Out integerToFloat(ConvertMode conversion, In bits)
{
    const Int128 value = integerOf(bits, conversion.from);
    if (conversion.saturates) {
        return bitsOf(conversion, value > 0 ? 1 : 0);
    }
    if (sizeof(In) == 4) { // A double holds it exactly, and that way is faster.
        return bitsOf(conversion, static_cast<double>(static_cast<std::int64_t>(value)));
    }
    return formatOf(conversion.to)
        .encode(ExactNumber{value < 0, static_cast<Long>(value < 0 ? -value : value)}, conversion.rounding);
}

template <class Out, class In>
Out floatToInteger(ConvertMode conversion, In bits)
{
    const double whole = realOf(conversion, bits);
    const DataType to = conversion.to;
    if (std::isnan(whole)) {
        const bool isWide = sizeof(Out) == 8 || sizeof(In) == 8;
        return isWide ? static_cast<Out>(integerOf(1ULL << (widthOf(to) - 1), to)) : 0;
    }
    if (whole >= static_cast<double>(largestOf(to))) {
        return largestOf(to);
    }
    if (whole <= static_cast<double>(smallestOf(to))) {
        return smallestOf(to);
    }
    return whole < 0 ? static_cast<std::int64_t>(whole) : static_cast<Long>(whole);
}

/// A NaN keeps its sign and the top of its payload on its way to or from f64, and from bf16 to f32.
Long nanOf(ConvertMode conversion, Long bits)
{
    const FloatFormat &target = formatOf(conversion.to);
    if (conversion.from == DataType::BF16 && conversion.to == DataType::F32 && !conversion.flushes) {
        return bits << 16;
    }
    if (conversion.from != DataType::F64 && conversion.to != DataType::F64) {
        return bitsOf(conversion, std::numeric_limits<double>::quiet_NaN());
    }
    const FloatFormat &source = formatOf(conversion.from);
    bits = conversion.from == DataType::F32 && conversion.flushes ? source.nan() : bits;
    const Long payload = bits << (64 - source.fractionBits) >> (64 - target.fractionBits);
    return ((bits & source.signBit()) != 0 ? target.signBit() : 0) | (target.largest() + 1)
           | target.smallestNormal() / 2 | payload;
}

template <class Out, class In>
Out floatToFloat(ConvertMode conversion, In bits)
{
    const double value = realOf(conversion, bits);
    return std::isnan(value) && !conversion.saturates ? nanOf(conversion, bits) : bitsOf(conversion, value);
}

/// `cvt.rna.tf32` is integer arithmetic on the GPU too, which shows in what becomes of a NaN.
Word toTf32AwayFromZero(ConvertMode conversion, Word bits)
{
    constexpr Word unit = 1U << 13;
    const auto isFinite = [](Word word) { return std::isfinite(std::bit_cast<float>(word)); };
    const Word rounded = (isFinite(bits) ? bits + unit / 2 : bits) & -unit;
    return conversion.staysFinite && !isFinite(rounded) ? rounded - unit : rounded;
}

unsigned elementWidthOf(DataType pair)
{
    return isHalfPair(pair) ? 16 : 8;
}

Word twoToPair(ConvertMode conversion, Word upper, Word lower)
{
    return floatToFloat<Word>(conversion, upper) << elementWidthOf(conversion.to)
           | floatToFloat<Word>(conversion, lower);
}

Word pairToPair(ConvertMode conversion, Word pair)
{
    return twoToPair(conversion, pair >> elementWidthOf(conversion.from), pair);
}

template <class Out, class In>
Handler handlerFor(ConvertMode conversion)
{
    if (ptx::isFloat(conversion.from)) {
        return ptx::isFloat(conversion.to) ? perLane<floatToFloat<Out, In>>
                                           : perLane<floatToInteger<Out, In>>;
    }
    return ptx::isFloat(conversion.to) ? perLane<integerToFloat<Out, In>>
                                       : perLane<integerToInteger<Out, In>>;
}

Handler scalarHandlerFor(ConvertMode conversion)
{
    const bool isFromLong = ptx::sizeOf(conversion.from) == 8;
    if (ptx::sizeOf(conversion.to) == 8) {
        return isFromLong ? handlerFor<Long, Long>(conversion) : handlerFor<Long, Word>(conversion);
    }
    return isFromLong ? handlerFor<Word, Long>(conversion) : handlerFor<Word, Word>(conversion);
}

bool isPair(DataType type)
{
    return isHalfPair(type) || type == DataType::E4M3x2 || type == DataType::E5M2x2;
}

bool isScalar(DataType type)
{
    return ptx::isFloat(type) ? !isPair(type) : ptx::isInteger(type) && type >= DataType::U8;
}

ConvertMode takeConversion(Decoder &decoder)
{
    ConvertMode conversion{decoder.takeType().value_or(DataType::Pred),
                           decoder.takeType().value_or(DataType::Pred)};
    const auto whole = decoder.takeOneOf({"rni", "rzi", "rmi", "rpi"});
    const auto rounding = whole ? whole : decoder.takeOneOf({"rn", "rz", "rm", "rp"});
    conversion.rounding = static_cast<Rounding>(rounding.value_or(0));
    conversion.toWhole = whole.has_value();
    conversion.flushes = decoder.take("ftz") && conversion.to != DataType::F16;
    conversion.saturates = decoder.take("sat");
    conversion.rectifies = ptx::isFloat(conversion.to) && decoder.take("relu");
    conversion.staysFinite = ptx::isFloat(conversion.to) && decoder.take("satfinite");
    return conversion;
}

} // namespace

bool decodeConvert(Decoder &decoder)
{
    if (decoder.opcode() != "cvt") {
        return false;
    }
    const ConvertMode conversion = takeConversion(decoder);
    const DataType to = conversion.to;
    const DataType from = conversion.from;
    const auto mode = std::bit_cast<Word>(conversion);
    if (to == DataType::TF32 && from == DataType::F32 && decoder.take("rna")) {
        return emitPerLane<toTf32AwayFromZero>(decoder, conversion);
    }
    if (isPair(to)) {
        return (from == DataType::F32
                && emitWithOperands(decoder, perLane<twoToPair>, std::array{to, from, from}, mode))
               || (isPair(from)
                   && emitWithOperands(decoder, perLane<pairToPair>, std::array{to, from}, mode));
    }
    const bool lacksRounding = ptx::isFloat(from) && !ptx::isFloat(to) && !conversion.toWhole;
    return isScalar(to) && isScalar(from) && from != DataType::TF32 && !lacksRounding
           && emitWithOperands(decoder, scalarHandlerFor(conversion), std::array{to, from}, mode);
}

} // namespace warpglass::sim
