#pragma once

#include "core/sim/decode/Decoder.h"

#include <utility>

/// Makes an instruction out of a plain function of one lane's values:
///
///     float halve(float a) { return a / 2; }
///     return emitPerLane<halve>(decoder);
///
/// The result goes to operand 0, and the parameters come from the operands after it. A bool is a
/// predicate. A function whose first parameter is not a number gets Op::mode there.
namespace warpglass::sim {

/// For modifiers that are just a number. Others have a struct of their own, of the same size.
enum class Mode : std::uint32_t {};

template <class T>
constexpr DataType typeOf()
{
    constexpr int width = std::countr_zero(sizeof(T));
    if constexpr (std::is_same_v<T, bool>) {
        return DataType::Pred;
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? DataType::F32 : DataType::F64;
    } else {
        return static_cast<DataType>(static_cast<int>(std::is_signed_v<T> ? DataType::S8 : DataType::U8)
                                     + width);
    }
}

/// Emits one op whose slots are the instruction's operands, which have these types.
bool emitWithOperands(Decoder &decoder, Handler handler, std::span<const DataType> types, std::uint32_t mode);

template <auto function, class Modifiers, class Out, class... In>
struct LaneFunction
{
    [[maybe_unused]] static constexpr std::array types{typeOf<Out>(), typeOf<In>()...};

    static const Op *run(Context &context, const Op &op)
    {
        runLanes(context, op, std::index_sequence_for<In...>());
        return &op + 1;
    }

    template <std::size_t... index>
    static void runLanes(const Context &context, const Op &op, std::index_sequence<index...> /*unused*/)
    {
        // These are copies, so that the compiler need not read them again after each store.
        const Context rows{context.registers};
        const std::array slots{op.operands[0], op.operands[index + 1]...};
        [[maybe_unused]] const std::uint32_t mode = op.mode;
        for (const unsigned lane : LanesOf(context.active)) {
            if constexpr (std::is_void_v<Modifiers>) {
                rows.set<Out>(slots[0], lane, function(rows.get<In>(slots[index + 1], lane)...));
            } else {
                rows.set<Out>(
                    slots[0], lane,
                    function(std::bit_cast<Modifiers>(mode), rows.get<In>(slots[index + 1], lane)...));
            }
        }
    }
};

template <auto function, class Out, class First, class... Rest>
std::conditional_t<std::is_arithmetic_v<First>, LaneFunction<function, void, Out, First, Rest...>,
                   LaneFunction<function, First, Out, Rest...>>
    laneFunctionOf(Out (*)(First, Rest...));

template <auto function>
using LaneFunctionOf = decltype(laneFunctionOf<function>(function));

/// The handler alone, for an op whose slots are not simply the operands.
template <auto function>
constexpr Handler perLane = LaneFunctionOf<function>::run;

template <auto function, class Modifiers = std::uint32_t>
bool emitPerLane(Decoder &decoder, Modifiers modifiers = {})
{
    return emitWithOperands(decoder, perLane<function>, LaneFunctionOf<function>::types,
                            std::bit_cast<std::uint32_t>(modifiers));
}

/// Calls `decode(T{})` with the C++ type of a 16-, 32- or 64-bit integer type. Bit types are unsigned.
template <class Decode>
bool withInteger(std::optional<DataType> type, const Decode &decode)
{
    switch (type.value_or(DataType::Pred)) {
    case DataType::B16:
    case DataType::U16:
        return decode(std::uint16_t{});
    case DataType::B32:
    case DataType::U32:
        return decode(std::uint32_t{});
    case DataType::B64:
    case DataType::U64:
        return decode(std::uint64_t{});
    case DataType::S16:
        return decode(std::int16_t{});
    case DataType::S32:
        return decode(std::int32_t{});
    case DataType::S64:
        return decode(std::int64_t{});
    default:
        return false;
    }
}

/// Likewise for f32 and f64.
template <class Decode>
bool withFloat(std::optional<DataType> type, const Decode &decode)
{
    return (type == DataType::F32 && decode(float{})) || (type == DataType::F64 && decode(double{}));
}

} // namespace warpglass::sim
