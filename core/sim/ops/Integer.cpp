// Integer arithmetic.

#include "core/sim/ops/Integers.h"
#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {
namespace {

/// Arithmetic on these bits wraps round, as the GPU's does.
template <class T>
std::uint64_t bitsOf(T value)
{
    return static_cast<std::uint64_t>(value);
}

template <class T>
T add(T a, T b)
{
    return static_cast<T>(bitsOf(a) + bitsOf(b));
}

template <class T>
T subtract(T a, T b)
{
    return static_cast<T>(bitsOf(a) - bitsOf(b));
}

template <class T>
auto wide(T a, T b)
{
    return static_cast<std::conditional_t<sizeof(T) == 2, std::uint32_t, std::uint64_t>>(bitsOf(a)
                                                                                         * bitsOf(b));
}

template <class T, auto multiply, class Sum = decltype(multiply(0, 0))>
Sum multiplyAdd(T a, T b, Sum c)
{
    return add(multiply(a, b), c);
}

template <class T>
T negate(T a)
{
    return subtract<T>(0, a);
}

template <class T>
T absolute(T a)
{
    return a > 0 ? a : negate(a);
}

template <class T>
T divide(T a, T b)
{
    if (b == 0) {
        return static_cast<T>(-1);
    }
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? negate(a) : static_cast<T>(a / b);
}

template <class T>
T remainder(T a, T b)
{
    return b == 0 ? static_cast<T>(-1) : subtract(a, lowProduct(divide(a, b), b));
}

template <class T>
T minimum(T a, T b)
{
    return std::min(a, b);
}

template <class T>
T maximum(T a, T b)
{
    return std::max(a, b);
}

template <class T>
T addDistance(T a, T b, T c)
{
    return add(c, a < b ? subtract(b, a) : subtract(a, b));
}

std::int32_t addSaturating(std::int32_t a, std::int32_t b)
{
    return static_cast<std::int32_t>(clampedTo(32, true, std::int64_t{a} + b));
}

std::int32_t subtractSaturating(std::int32_t a, std::int32_t b)
{
    return static_cast<std::int32_t>(clampedTo(32, true, std::int64_t{a} - b));
}

template <auto multiply>
std::int32_t multiplyAddSaturating(std::int32_t a, std::int32_t b, std::int32_t c)
{
    return addSaturating(multiply(a, b), c);
}

template <auto choose>
std::int32_t rectified(std::int32_t a, std::int32_t b)
{
    return std::max(choose(a, b), 0);
}

/// 32 of the 48 bits of a product of the low 24 bits.
template <class T, unsigned firstBit>
T product24(T a, T b)
{
    constexpr bool isSigned = std::is_signed_v<T>;
    return static_cast<T>(extended(a, 24, isSigned) * extended(b, 24, isSigned) >> firstBit);
}

template <class T, auto multiply>
bool emitProduct(Decoder &decoder)
{
    return decoder.opcode().starts_with("mul") ? emitPerLane<multiply>(decoder)
                                               : emitPerLane<multiplyAdd<T, multiply>>(decoder);
}

template <class T>
bool decodeAs(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "mul" || opcode == "mad") {
        return (decoder.take("lo") && emitProduct<T, lowProduct<T>>(decoder))
               || (decoder.take("hi") && emitProduct<T, highProduct<T>>(decoder))
               || (sizeof(T) < 8 && decoder.take("wide") && emitProduct<T, wide<T>>(decoder));
    }
    return (opcode == "add" && emitPerLane<add<T>>(decoder))
           || (opcode == "sub" && emitPerLane<subtract<T>>(decoder))
           || (opcode == "div" && emitPerLane<divide<T>>(decoder))
           || (opcode == "rem" && emitPerLane<remainder<T>>(decoder))
           || (opcode == "neg" && emitPerLane<negate<T>>(decoder))
           || (opcode == "abs" && emitPerLane<absolute<T>>(decoder))
           || (opcode == "min" && emitPerLane<minimum<T>>(decoder))
           || (opcode == "max" && emitPerLane<maximum<T>>(decoder))
           || (opcode == "sad" && emitPerLane<addDistance<T>>(decoder));
}

template <class T>
bool decode24(Decoder &decoder)
{
    return (decoder.take("lo") && emitProduct<T, product24<T, 0>>(decoder))
           || (decoder.take("hi") && emitProduct<T, product24<T, 16>>(decoder));
}

bool decodeSaturating(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (decoder.take("hi")) {
        return (opcode == "mad" && emitPerLane<multiplyAddSaturating<highProduct<std::int32_t>>>(decoder))
               || (opcode == "mad24"
                   && emitPerLane<multiplyAddSaturating<product24<std::int32_t, 16>>>(decoder));
    }
    return (opcode == "add" && emitPerLane<addSaturating>(decoder))
           || (opcode == "sub" && emitPerLane<subtractSaturating>(decoder));
}

bool decodeRectified(Decoder &decoder)
{
    return (decoder.opcode() == "min" && emitPerLane<rectified<minimum<std::int32_t>>>(decoder))
           || (decoder.opcode() == "max" && emitPerLane<rectified<maximum<std::int32_t>>>(decoder));
}

} // namespace

bool decodeInteger(Decoder &decoder)
{
    const auto type = decoder.takeType();
    if (type == DataType::S32 && decoder.take("sat")) {
        return decodeSaturating(decoder);
    }
    if (type == DataType::S32 && decoder.take("relu")) {
        return decodeRectified(decoder);
    }
    if (decoder.opcode() == "mul24" || decoder.opcode() == "mad24") {
        return (type == DataType::S32 && decode24<std::int32_t>(decoder))
               || (type == DataType::U32 && decode24<std::uint32_t>(decoder));
    }
    return withInteger(type, [&]<class T>(T) { return decodeAs<T>(decoder); });
}

} // namespace warpglass::sim
