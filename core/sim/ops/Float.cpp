// f32 and f64 arithmetic that IEEE 754 defines exactly. The host computes it, in the same rounding mode.

#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/MinMaxMode.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

struct FloatMode
{
    Rounding rounding = Rounding::NearestEven;
    bool flushes = false;
    bool saturates = false;
    MinMaxMode choice{};
};

// clang-format off
constexpr auto add = [](auto a, auto b) { return a + b; };
constexpr auto subtract = [](auto a, auto b) { return a - b; };
constexpr auto multiply = [](auto a, auto b) { return a * b; };
constexpr auto multiplyAdd = [](auto a, auto b, auto c) { return std::fma(a, b, c); };
constexpr auto divide = [](auto a, auto b) { return a / b; };
constexpr auto reciprocal = [](auto a) { return 1 / a; };
constexpr auto squareRoot = [](auto a) { return std::sqrt(a); };
constexpr auto negate = [](auto a) { return -a; };
constexpr auto absolute = [](auto a) { return std::abs(a); };
// clang-format on

template <class T>
T copySign(T sign, T magnitude)
{
    return std::copysign(magnitude, sign);
}

/// An f64 NaN passes through an instruction. Of several, the first does.
double firstNaN(std::initializer_list<double> operands)
{
    const auto *found = std::ranges::find_if(operands, [](double operand) { return std::isnan(operand); });
    return found == operands.end() ? -std::numeric_limits<double>::quiet_NaN() : quieted(*found);
}

/// The hardware looks at the second operand first, except in a division, which is done in software.
template <const auto &operation>
double nanOf(double a, double b = 0, double c = 0)
{
    return std::is_same_v<decltype(operation), const decltype(divide) &> ? firstNaN({a, b})
                                                                         : firstNaN({b, c, a});
}

/// A result is flushed if it is too small after rounding to 24 bits, of which a subnormal one has fewer.
template <const auto &operation, class... Operands>
float flushedResult(Operands... operands)
{
    constexpr float smallest = std::numeric_limits<float>::min();
    const float value = operation(operands...);
    if (std::abs(value) == smallest
        && std::abs(static_cast<float>(2 * operation(double{operands}...))) < 2 * smallest) {
        return std::copysign(0.0F, value);
    }
    return flushed(value);
}

template <const auto &operation, class T, class... Others>
T compute(FloatMode mode, T first, Others... others)
{
    if constexpr (std::is_same_v<T, double>) {
        const double value = operation(first, others...);
        return std::isnan(value) ? nanOf<operation>(first, others...) : value;
    } else {
        const float value = mode.flushes ? flushedResult<operation>(flushed(first), flushed(others)...)
                                         : operation(first, others...);
        return mode.saturates ? saturated(value) : canonical(value);
    }
}

template <class T>
T choose(FloatMode mode, T a, T b)
{
    const T value = mode.choice.of(a, b);
    if constexpr (std::is_same_v<T, double>) {
        return std::isnan(value) ? firstNaN({b, a}) : value;
    } else {
        return canonical(mode.flushes ? flushed(value) : value);
    }
}

template <Handler handler>
const Op *inRoundingMode(Context &context, const Op &op)
{
    const HostRounding rounding(std::bit_cast<FloatMode>(op.mode).rounding);
    return handler(context, op);
}

template <const auto &operation, class... Operands>
bool emitComputation(Decoder &decoder, FloatMode mode)
{
    using Lanes = LaneFunctionOf<compute<operation, Operands...>>;
    const Handler handler = mode.rounding == Rounding::NearestEven ? Lanes::run : inRoundingMode<Lanes::run>;
    return emitWithOperands(decoder, handler, Lanes::types, std::bit_cast<std::uint32_t>(mode));
}

template <class T>
bool decodeRounded(Decoder &decoder, FloatMode mode)
{
    const std::string_view opcode = decoder.opcode();
    mode.rounding = static_cast<Rounding>(decoder.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
    mode.saturates = std::is_same_v<T, float> && decoder.take("sat");
    return (opcode == "add" && emitComputation<add, T, T>(decoder, mode))
           || (opcode == "sub" && emitComputation<subtract, T, T>(decoder, mode))
           || (opcode == "mul" && emitComputation<multiply, T, T>(decoder, mode))
           || ((opcode == "fma" || opcode == "mad") && emitComputation<multiplyAdd, T, T, T>(decoder, mode))
           || (opcode == "div" && emitComputation<divide, T, T>(decoder, mode))
           || (opcode == "rcp" && emitComputation<reciprocal, T>(decoder, mode))
           || (opcode == "sqrt" && emitComputation<squareRoot, T>(decoder, mode));
}

template <class T>
bool decodeAs(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "copysign") {
        return emitPerLane<copySign<T>>(decoder);
    }
    FloatMode mode{.flushes = std::is_same_v<T, float> && decoder.take("ftz")};
    if (opcode == "min" || opcode == "max") {
        mode.choice = takeChoice(decoder);
        return emitPerLane<choose<T>>(decoder, mode);
    }
    return (opcode == "neg" && emitPerLane<compute<negate, T>>(decoder, mode))
           || (opcode == "abs" && emitPerLane<compute<absolute, T>>(decoder, mode))
           || decodeRounded<T>(decoder, mode);
}

} // namespace

bool decodeFloat(Decoder &decoder)
{
    return withFloat(decoder.takeType(), [&]<class T>(T) { return decodeAs<T>(decoder); });
}

} // namespace warpglass::sim
