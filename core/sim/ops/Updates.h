#pragma once

#include "core/sim/decode/Decoder.h"
#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/MinMaxMode.h"

/// What each atomic operation makes of the value in memory. Floats come and go as their bits.
namespace warpglass::sim::updates {

template <class T>
struct AtomicUpdate
{
    T old;
    T operand;
    T replacement;
    bool isShared;
};

template <class T>
T add(AtomicUpdate<T> update)
{
    return update.old + update.operand;
}

/// The adders next to global memory flush subnormal f32 values, and those of shared memory do not.
inline std::uint32_t addFloat(AtomicUpdate<std::uint32_t> update)
{
    const auto old = std::bit_cast<float>(update.old);
    const auto operand = std::bit_cast<float>(update.operand);
    return std::bit_cast<std::uint32_t>(
        canonical(update.isShared ? old + operand : flushed(flushed(old) + flushed(operand))));
}

/// A NaN passes through. In shared memory it is made quiet, and the old value's wins over the operand's.
inline std::uint64_t addDouble(AtomicUpdate<std::uint64_t> update)
{
    const auto first = std::bit_cast<double>(update.isShared ? update.old : update.operand);
    const auto second = std::bit_cast<double>(update.isShared ? update.operand : update.old);
    if (std::isunordered(first, second)) {
        const double nan = std::isnan(first) ? first : second;
        return std::bit_cast<std::uint64_t>(update.isShared ? quieted(nan) : nan);
    }
    // The NaN of inf - inf is negative on a GPU and on x86, but not on Arm.
    const double sum = first + second;
    return std::bit_cast<std::uint64_t>(std::isnan(sum) ? -std::numeric_limits<double>::quiet_NaN() : sum);
}

template <class T>
T minimum(AtomicUpdate<T> update)
{
    return std::min(update.old, update.operand);
}

template <class T>
T maximum(AtomicUpdate<T> update)
{
    return std::max(update.old, update.operand);
}

template <class T, class Operation>
T bitwise(AtomicUpdate<T> update)
{
    return Operation()(update.old, update.operand);
}

template <class T>
T exchange(AtomicUpdate<T> update)
{
    return update.operand;
}

template <class T>
T compareAndSwap(AtomicUpdate<T> update)
{
    return update.old == update.operand ? update.replacement : update.old;
}

inline std::uint32_t increment(AtomicUpdate<std::uint32_t> update)
{
    return update.old >= update.operand ? 0 : update.old + 1;
}

inline std::uint32_t decrement(AtomicUpdate<std::uint32_t> update)
{
    return update.old == 0 || update.old > update.operand ? update.operand : update.old - 1;
}

inline double sumOf(double a, double b)
{
    return a + b;
}

/// For one 16-bit float or a pair. A double has enough bits that rounding twice does no harm.
template <class T, const FloatFormat &format, double (*combine)(double, double)>
T halves(AtomicUpdate<T> update)
{
    T result = 0;
    for (unsigned shift = 0; shift < 8 * sizeof(T); shift += 16) {
        result |=
            format.encode(combine(format.decode(update.old >> shift), format.decode(update.operand >> shift)))
            << shift;
    }
    return result;
}

enum AtomicOperation : std::uint8_t {
    Add,
    Minimum,
    Maximum,
    And,
    Or,
    Xor,
    Exchange,
    CompareAndSwap,
    Increment,
    Decrement
};

inline std::optional<AtomicOperation> takeAtomicOperation(Decoder &decoder)
{
    const auto choice =
        decoder.takeOneOf({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
    return choice ? std::optional(static_cast<AtomicOperation>(*choice)) : std::nullopt;
}

template <class Use, class T>
Use::Result selectIntegerUpdate(AtomicOperation operation, bool isSigned)
{
    using Signed = std::make_signed_t<T>;
    if (isSigned && operation == AtomicOperation::Minimum) {
        return Use::template of<Signed, minimum<Signed>>;
    }
    if (isSigned && operation == AtomicOperation::Maximum) {
        return Use::template of<Signed, maximum<Signed>>;
    }
    const std::array choices{Use::template of<T, add<T>>,
                             Use::template of<T, minimum<T>>,
                             Use::template of<T, maximum<T>>,
                             Use::template of<T, bitwise<T, std::bit_and<>>>,
                             Use::template of<T, bitwise<T, std::bit_or<>>>,
                             Use::template of<T, bitwise<T, std::bit_xor<>>>,
                             Use::template of<T, exchange<T>>,
                             Use::template of<T, compareAndSwap<T>>};
    return operation < choices.size() ? choices[operation] : nullptr;
}

template <class Use, class T, const FloatFormat &format>
Use::Result selectHalfUpdate(AtomicOperation operation)
{
    constexpr std::array choices{Use::template of<T, halves<T, format, sumOf>>,
                                 Use::template of<T, halves<T, format, lesser<double>>>,
                                 Use::template of<T, halves<T, format, greater<double>>>};
    return operation < choices.size() ? choices[operation] : nullptr;
}

/// Gives the pointer `Use::of<T, combine>` for an operation on a type of up to 64 bits, or null if there is
/// none.
template <class Use>
Use::Result selectUpdate(AtomicOperation operation, DataType type)
{
    switch (type) {
    case DataType::F16:
        return selectHalfUpdate<Use, std::uint16_t, format::f16>(operation);
    case DataType::F16x2:
        return selectHalfUpdate<Use, std::uint32_t, format::f16>(operation);
    case DataType::BF16:
        return selectHalfUpdate<Use, std::uint16_t, format::bf16>(operation);
    case DataType::BF16x2:
        return selectHalfUpdate<Use, std::uint32_t, format::bf16>(operation);
    case DataType::B16:
        return operation == CompareAndSwap ? Use::template of<std::uint16_t, compareAndSwap<std::uint16_t>>
                                           : nullptr;
    case DataType::B32:
    case DataType::U32:
    case DataType::S32:
        if (operation == Increment) {
            return Use::template of<std::uint32_t, increment>;
        }
        if (operation > Increment) {
            return Use::template of<std::uint32_t, decrement>;
        }
        return selectIntegerUpdate<Use, std::uint32_t>(operation, ptx::isSigned(type));
    case DataType::B64:
    case DataType::U64:
    case DataType::S64:
        return selectIntegerUpdate<Use, std::uint64_t>(operation, ptx::isSigned(type));
    case DataType::F32:
        return operation == Add ? Use::template of<std::uint32_t, addFloat> : nullptr;
    case DataType::F64:
        return operation == Add ? Use::template of<std::uint64_t, addDouble> : nullptr;
    default:
        return nullptr;
    }
}

} // namespace warpglass::sim::updates
