// The approximate instructions: the special function unit, with the steps that ptxas puts around it.

#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/PerLane.h"
#include "core/sim/ops/SpecialFunctions.h"

#include <numbers>

namespace warpglass::sim {
namespace {

using special::reciprocal, special::reciprocalRoot, special::squareRoot;

enum class Subnormals : std::uint32_t { Kept, Flushed };

constexpr float smallestNormal = std::numeric_limits<float>::min();

double cutOff(double value, int fractionBits)
{
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value)
                                 & ~0ULL << (format::f64.fractionBits - fractionBits));
}

float singleOf(double value)
{
    return static_cast<float>(cutOff(value, format::f32.fractionBits));
}

// The unit has no subnormal numbers, so without `.ftz` they are scaled on their way. That changes no bit of
// a reciprocal or a root, but it does of these two.

double powerOfTwo(double a)
{
    if (a >= -126) {
        return special::powerOfTwo(a);
    }
    const float root = flushed(singleOf(special::powerOfTwo(a / 2)));
    return root * root;
}

double logarithm(double a)
{
    return std::abs(a) < smallestNormal ? singleOf(special::logarithm(a * 0x1p24)) - 24
                                        : special::logarithm(a);
}

/// The turns are an f32 product, which is why large angles lose accuracy.
template <auto function>
double ofRadians(double radians)
{
    constexpr float turnsPerRadian = std::numbers::inv_pi_v<float> / 2;
    return function(flushed(singleOf(radians * turnsPerRadian)));
}

/// This is the true value, which is within the documented error of the unit's.
double hyperbolicTangent(double a)
{
    return static_cast<float>(std::tanh(a));
}

template <auto function>
float ofFloat(Subnormals subnormals, float a)
{
    return canonical(subnormals == Subnormals::Flushed ? flushed(singleOf(function(flushed(a))))
                                                       : singleOf(function(a)));
}

/// A product with the reciprocal. `div.full` first scales a divisor whose reciprocal would be flushed.
template <bool fullRange>
float divide(Subnormals subnormals, float a, float b)
{
    const bool flushes = subnormals == Subnormals::Flushed;
    float scale = 1;
    if (fullRange && std::abs(b) > 1 / smallestNormal) {
        scale = 0.25F;
    } else if (!flushes && std::abs(b) < smallestNormal) {
        scale = 0x1p24F;
    }
    const float inverse = ofFloat<reciprocal>(Subnormals::Flushed, b * scale);
    if (!flushes) {
        return canonical(a * scale * inverse);
    }
    const double quotient = double{flushed(a * scale)} * inverse;
    const bool vanishes = std::abs(quotient) < smallestNormal && format::f32.vanishes(quotient);
    return canonical(static_cast<float>(vanishes ? std::copysign(0.0, quotient) : quotient));
}

/// The first guess of an f64 iteration sees only the high word, and gives only a high word.
template <auto function>
double ofHighWord(double a)
{
    constexpr FloatFormat highWord{11, 20};
    const auto argument =
        std::bit_cast<double>(highWord.flushed(std::bit_cast<std::uint64_t>(a) >> 32) << 32);
    return std::bit_cast<double>(highWord.flushed(highWord.encode(function(argument), Rounding::TowardZero))
                                 << 32);
}

/// One step of third order from the first guess.
double refinedReciprocalRoot(double a)
{
    if (!std::isfinite(a) || a <= 0) {
        return a < 0 ? -std::numeric_limits<double>::quiet_NaN() : 1 / std::sqrt(a);
    }
    if (!std::isnormal(a)) {
        return refinedReciprocalRoot(a * 0x1p54) * 0x1p27;
    }
    const double guess = ofHighWord<reciprocalRoot>(a);
    const double error = std::fma(a, -(guess * guess), 1);
    return std::fma(std::fma(error, 0.375, 0.5), guess * error, guess);
}

struct ApproximateHalfMode
{
    DataType type;
    bool flushes;
    std::uint16_t unused;
};

/// The unit's own ways with halves end at most one step from this.
template <auto function>
std::uint32_t ofHalves(ApproximateHalfMode mode, std::uint32_t a)
{
    const FloatFormat &half = formatOf(mode.type);
    const auto ofHalf = [&](std::uint64_t bits) {
        const std::uint64_t result = half.encode(function(half.decode(bits)), Rounding::TowardZero);
        return mode.flushes ? half.flushed(result) : result;
    };
    return ofHalf(a) | (isHalfPair(mode.type) ? ofHalf(a >> 16) << 16 : 0);
}

bool decodeSingle(Decoder &decoder, Subnormals subnormals)
{
    const std::string_view opcode = decoder.opcode();
    return (opcode == "div" && emitPerLane<divide<false>>(decoder, subnormals))
           || (opcode == "rcp" && emitPerLane<ofFloat<reciprocal>>(decoder, subnormals))
           || (opcode == "sqrt" && emitPerLane<ofFloat<squareRoot>>(decoder, subnormals))
           || (opcode == "rsqrt" && emitPerLane<ofFloat<reciprocalRoot>>(decoder, subnormals))
           || (opcode == "ex2" && emitPerLane<ofFloat<powerOfTwo>>(decoder, subnormals))
           || (opcode == "lg2" && emitPerLane<ofFloat<logarithm>>(decoder, subnormals))
           || (opcode == "sin" && emitPerLane<ofFloat<ofRadians<special::sine>>>(decoder, subnormals))
           || (opcode == "cos" && emitPerLane<ofFloat<ofRadians<special::cosine>>>(decoder, subnormals))
           || (opcode == "tanh" && emitPerLane<ofFloat<hyperbolicTangent>>(decoder, subnormals));
}

bool decodeDouble(Decoder &decoder, Subnormals subnormals)
{
    const std::string_view opcode = decoder.opcode();
    if (subnormals == Subnormals::Kept) {
        return opcode == "rsqrt" && emitPerLane<refinedReciprocalRoot>(decoder);
    }
    return (opcode == "rcp" && emitPerLane<ofHighWord<reciprocal>>(decoder))
           || (opcode == "rsqrt" && emitPerLane<ofHighWord<reciprocalRoot>>(decoder));
}

} // namespace

bool decodeApproximate(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    const DataType type = decoder.takeType().value_or(DataType::Pred);
    const Subnormals subnormals = decoder.take("ftz") ? Subnormals::Flushed : Subnormals::Kept;
    if (!decoder.take("approx")) {
        return opcode == "div" && type == DataType::F32 && decoder.take("full")
               && emitPerLane<divide<true>>(decoder, subnormals);
    }
    if (isHalf(type)) {
        const ApproximateHalfMode mode{type, subnormals == Subnormals::Flushed, 0};
        return (opcode == "ex2" && emitPerLane<ofHalves<special::powerOfTwo>>(decoder, mode))
               || (opcode == "tanh" && emitPerLane<ofHalves<hyperbolicTangent>>(decoder, mode));
    }
    return (type == DataType::F32 && decodeSingle(decoder, subnormals))
           || (type == DataType::F64 && decodeDouble(decoder, subnormals));
}

} // namespace warpglass::sim
