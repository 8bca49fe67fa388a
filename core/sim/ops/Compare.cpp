// Comparing, classifying and selecting.

#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/PerLane.h"
#include "core/sim/ops/Relation.h"

namespace warpglass::sim {
namespace {

using Word = std::uint32_t;

struct CompareMode
{
    std::uint8_t relation = 0;
    DataType type = DataType::B32;
    bool flushes = false;
    std::uint8_t shift = 0; ///< Picks one of a pair.
};

template <class T>
bool holds(CompareMode comparison, T a, T b)
{
    if constexpr (std::is_same_v<T, float>) {
        a = comparison.flushes ? flushed(a) : a;
        b = comparison.flushes ? flushed(b) : b;
    }
    return (comparison.relation & outcomeOf(a, b)) != 0;
}

bool holdsForHalves(CompareMode comparison, Word a, Word b)
{
    const FloatFormat &half = formatOf(comparison.type);
    const auto valueOf = [&](Word word) {
        const std::uint64_t bits = word >> comparison.shift;
        return half.decode(comparison.flushes ? half.flushed(bits) : bits);
    };
    return holds(comparison, valueOf(a), valueOf(b));
}

bool emitComparison(Decoder &decoder, CompareMode comparison, Slot result, Slot a, Slot b)
{
    const auto emit = [&](Handler handler) {
        return decoder.emit(handler, {result, a, b}, std::bit_cast<Word>(comparison));
    };
    const auto emitAs = [&]<class T>(T) { return emit(perLane<holds<T>>); };
    return withInteger(comparison.type, emitAs) || withFloat(comparison.type, emitAs)
           || (isHalf(comparison.type) && emit(perLane<holdsForHalves>));
}

enum Logic : Word { And, Or, Xor };
enum VerdictSlot : std::uint8_t { First, Second, FirstHolds, SecondHolds, Extra };

const Op *combineVerdicts(Context &context, const Op &op)
{
    const LaneMask extra = context.predicate(op.operands[Extra]);
    const auto combined = [&](VerdictSlot slot) {
        const LaneMask lanes = context.predicate(op.operands[slot]);
        return std::array{lanes & extra, lanes | extra, lanes ^ extra}[op.mode];
    };
    context.setPredicate(op.operands[Second], combined(SecondHolds));
    context.setPredicate(op.operands[First], combined(FirstHolds));
    return &op + 1;
}

/// What `set` and `setp` share. The second verdict is that of a pair's upper halves, or else the opposite.
/// Its slot is Slot::Zero if it is not wanted.
bool emitVerdicts(Decoder &decoder, DataType type, Slot first, Slot second)
{
    const auto relation = takeRelation(decoder);
    const auto logic = decoder.takeOneOf({"and", "or", "xor"});
    if (!relation) {
        return false;
    }
    CompareMode comparison{static_cast<std::uint8_t>(*relation), type, decoder.take("ftz")};
    const Slot a = decoder.source(1, type);
    const Slot b = decoder.source(2, type);
    if (!logic && second == Slot::Zero) {
        return emitComparison(decoder, comparison, first, a, b);
    }
    const Slot extra = logic ? decoder.source(3, DataType::Pred) : Slot::Zero;
    const Op::Slots slots{first, second != Slot::Zero ? second : decoder.scratch(), decoder.scratch(),
                          decoder.scratch(), extra};
    emitComparison(decoder, comparison, slots[FirstHolds], a, b);
    if (isHalfPair(type)) {
        comparison.shift = 16;
    } else {
        comparison.relation ^= Less | Equal | Greater | Unordered;
    }
    return emitComparison(decoder, comparison, slots[SecondHolds], a, b)
           && decoder.emit(combineVerdicts, slots, logic.value_or(Or));
}

bool decodeSetPredicate(Decoder &decoder, DataType type)
{
    const auto results = decoder.items(0);
    const Slot second = results.size() == 2 ? decoder.destination(results[1], DataType::Pred) : Slot::Zero;
    return results.size() <= 2
           && emitVerdicts(decoder, type, decoder.destination(results[0], DataType::Pred), second);
}

Word halvesWhere(Mode truth, bool lower, bool upper)
{
    return static_cast<Word>(truth) & ((lower ? 0xffff : 0) | (upper ? 0xffff0000 : 0));
}

/// True is 1.0 for a float, and all ones for an integer.
bool decodeSet(Decoder &decoder, DataType resultType)
{
    const auto type = decoder.takeType();
    if (!type || ptx::sizeOf(resultType) > 4) {
        return false;
    }
    Word truth = ptx::isFloat(resultType) ? formatOf(resultType).encode(1.0) : 0xffffffff;
    truth |= isHalfPair(resultType) ? truth << 16 : 0;
    const Slot lower = decoder.scratch();
    const Slot upper = isHalfPair(*type) ? decoder.scratch() : Slot::Zero;
    return emitVerdicts(decoder, *type, lower, upper)
           && decoder.emit(perLane<halvesWhere>,
                           {decoder.destination(0, resultType), lower, isHalfPair(*type) ? upper : lower},
                           truth);
}

template <class T>
T select(T a, T b, bool first)
{
    return first ? a : b;
}

bool emitSelection(Decoder &decoder, DataType type, Slot condition)
{
    const Handler handler = ptx::sizeOf(type) == 8 ? perLane<select<std::uint64_t>> : perLane<select<Word>>;
    return ptx::sizeOf(type) >= 2 && ptx::sizeOf(type) <= 8
           && decoder.emit(handler, {decoder.destination(0, type), decoder.source(1, type),
                                     decoder.source(2, type), condition});
}

bool decodeSelectBySign(Decoder &decoder, DataType type)
{
    const auto signType = decoder.takeType();
    if (signType != DataType::S32 && signType != DataType::F32) {
        return false;
    }
    const Slot isNotNegative = decoder.scratch();
    return emitComparison(decoder, {Greater | Equal, *signType, decoder.take("ftz")}, isNotNegative,
                          decoder.source(3, *signType), Slot::Zero)
           && emitSelection(decoder, type, isNotNegative);
}

/// The mode has a bit for each class that passes.
template <class T>
bool isOfClass(Mode classes, T a)
{
    return (static_cast<Word>(classes) >> std::fpclassify(a) & 1) != 0;
}

bool decodeClassTest(Decoder &decoder, DataType type)
{
    constexpr Word normal = 1U << FP_NORMAL | 1U << FP_ZERO;
    constexpr Word subnormal = 1U << FP_SUBNORMAL;
    constexpr Word nan = 1U << FP_NAN;
    constexpr std::array classes{normal, subnormal, normal | subnormal, 1U << FP_INFINITE, nan, ~nan};
    const auto test =
        decoder.takeOneOf({"normal", "subnormal", "finite", "infinite", "notanumber", "number"});
    return test
           && withFloat(type, [&]<class T>(T) { return emitPerLane<isOfClass<T>>(decoder, classes[*test]); });
}

} // namespace

bool decodeCompare(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    const auto type = decoder.takeType();
    if (!type) {
        return false;
    }
    return (opcode == "setp" && decodeSetPredicate(decoder, *type))
           || (opcode == "set" && decodeSet(decoder, *type))
           || (opcode == "selp" && emitSelection(decoder, *type, decoder.source(3, DataType::Pred)))
           || (opcode == "slct" && decodeSelectBySign(decoder, *type))
           || (opcode == "testp" && decodeClassTest(decoder, *type));
}

} // namespace warpglass::sim
