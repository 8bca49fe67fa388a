// f16 and bf16 arithmetic, on one value or on a pair. It is computed in doubles and rounded once.

#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/MinMaxMode.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

using Word = std::uint32_t;

enum class Clamp : std::uint8_t { None, Saturate, Rectify };

struct HalfMode
{
    DataType type = DataType::F16;
    bool flushes = false;
    Clamp clamp = Clamp::None;
    MinMaxMode choice{};
};

/// A sum that had to be rounded is made odd, so that the second rounding cannot take it for a tie.
double sumRoundedToOdd(double a, double b)
{
    const double sum = a + b;
    const double bPart = sum - a;
    const double error = (a - (sum - bPart)) + (b - bPart);
    if (error == 0 || !std::isfinite(sum) || std::bit_cast<std::uint64_t>(sum) % 2 == 1) {
        return sum;
    }
    return std::nextafter(sum, error * std::numeric_limits<double>::infinity());
}

// clang-format off
double add(double a, double b) { return a + b; }
double subtract(double a, double b) { return a - b; }
double multiply(double a, double b) { return a * b; }
double multiplyAdd(double a, double b, double c) { return sumRoundedToOdd(a * b, c); }
double negate(double a) { return -a; }
double absolute(double a) { return std::abs(a); }
// clang-format on

template <const FloatFormat &half, class Operation, class... Words>
Word onHalf(HalfMode mode, const Operation &operation, Words... operands)
{
    double value = operation(half.decode(mode.flushes ? half.flushed(operands) : operands)...);
    if (mode.clamp == Clamp::Saturate) {
        value = saturated(value);
    } else if (mode.clamp == Clamp::Rectify && value <= 0) {
        value = 0;
    }
    return half.encode(mode.flushes && half.vanishes(value) ? std::copysign(0.0, value) : value);
}

template <class Operation, class... Words>
[[gnu::flatten]] Word onEachHalf(HalfMode mode, const Operation &operation, Words... operands)
{
    Word result = 0;
    for (unsigned shift = 0; shift < (isHalfPair(mode.type) ? 32 : 16); shift += 16) {
        result |= (mode.type < DataType::BF16 ? onHalf<format::f16>(mode, operation, operands >> shift...)
                                              : onHalf<format::bf16>(mode, operation, operands >> shift...))
                  << shift;
    }
    return result;
}

template <auto operation, class... Words>
Word compute(HalfMode mode, Words... operands)
{
    return onEachHalf(mode, [](auto... values) { return operation(values...); }, operands...);
}

Word choose(HalfMode mode, Word a, Word b)
{
    return onEachHalf(mode, [&](double left, double right) { return mode.choice.of(left, right); }, a, b);
}

bool decodeRounded(Decoder &decoder, HalfMode mode)
{
    const std::string_view opcode = decoder.opcode();
    decoder.take("rn");
    if (const auto clamp = decoder.takeOneOf({"sat", "relu"})) {
        mode.clamp = clamp == 0 ? Clamp::Saturate : Clamp::Rectify;
    }
    return (opcode == "add" && emitPerLane<compute<add, Word, Word>>(decoder, mode))
           || (opcode == "sub" && emitPerLane<compute<subtract, Word, Word>>(decoder, mode))
           || (opcode == "mul" && emitPerLane<compute<multiply, Word, Word>>(decoder, mode))
           || (opcode == "fma" && emitPerLane<compute<multiplyAdd, Word, Word, Word>>(decoder, mode));
}

} // namespace

bool decodeHalf(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    HalfMode mode{decoder.takeType().value_or(DataType::Pred), decoder.take("ftz")};
    if (!isHalf(mode.type)) {
        return false;
    }
    if (opcode == "min" || opcode == "max") {
        mode.choice = takeChoice(decoder);
        return emitPerLane<choose>(decoder, mode);
    }
    return (opcode == "neg" && emitPerLane<compute<negate, Word>>(decoder, mode))
           || (opcode == "abs" && emitPerLane<compute<absolute, Word>>(decoder, mode))
           || decodeRounded(decoder, mode);
}

} // namespace warpglass::sim
