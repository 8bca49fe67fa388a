// The commonest forms of arithmetic, sent to the handlers in simd/. The families after this one define
// every form lane by lane, and the tests hold the two against each other.

#include "core/base/Text.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Predicates.h"
#include "core/sim/ops/Relation.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

using enum ptx::DataType;
using Table = VectorHandlers;

struct VectorForm
{
    std::string_view spelling; ///< Without `.rn`, where that is also the default.
    Handler Table::*handler;
    DataType source;
    DataType result = source;
    bool hasHardCases = false;
};

constexpr auto forms = std::to_array<VectorForm>({
    {"add.s32", &Table::add, B32},
    {"add.u32", &Table::add, B32},
    {"sub.s32", &Table::subtract, B32},
    {"sub.u32", &Table::subtract, B32},
    {"mul.lo.s32", &Table::multiply, B32},
    {"mul.lo.u32", &Table::multiply, B32},
    {"mad.lo.s32", &Table::multiplyAdd, B32},
    {"mad.lo.u32", &Table::multiplyAdd, B32},
    {"mul.hi.s32", &Table::highSigned, B32},
    {"mul.hi.u32", &Table::highUnsigned, B32},
    {"mul.wide.s32", &Table::wideSigned, B32, B64},
    {"mul.wide.u32", &Table::wideUnsigned, B32, B64},
    {"div.s32", &Table::quotient, B32, B32, true},
    {"div.u32", &Table::quotient, B32, B32, true},
    {"rem.s32", &Table::remainder, B32, B32, true},
    {"rem.u32", &Table::remainder, B32, B32, true},
    {"min.s32", &Table::minimumSigned, B32},
    {"max.s32", &Table::maximumSigned, B32},
    {"min.u32", &Table::minimumUnsigned, B32},
    {"max.u32", &Table::maximumUnsigned, B32},
    {"shl.b32", &Table::shiftLeft, B32},
    {"shr.s32", &Table::shiftRightSigned, B32},
    {"shr.u32", &Table::shiftRightUnsigned, B32},
    {"add.s16", &Table::add, B16},
    {"sub.s16", &Table::subtract, B16},
    {"mul.lo.s16", &Table::multiply, B16},
    {"add.s64", &Table::add64, B64},
    {"add.u64", &Table::add64, B64},
    {"sub.s64", &Table::subtract64, B64},
    {"mul.lo.s64", &Table::multiply64, B64},
    {"shl.b64", &Table::shiftLeft64, B64},
    {"shr.s64", &Table::shiftRightSigned64, B64},
    {"shr.u64", &Table::shiftRightUnsigned64, B64},
    {"mad.lo.s64", &Table::multiplyAdd64, B64},
    {"abs.s32", &Table::absolute, B32},
    {"add.f32", &Table::addFloat, F32},
    {"sub.f32", &Table::subtractFloat, F32},
    {"mul.f32", &Table::multiplyFloat, F32},
    {"fma.f32", &Table::multiplyAddFloat, F32},
    {"div.f32", &Table::divideFloat, F32},
    {"min.f32", &Table::minimumFloat, F32},
    {"max.f32", &Table::maximumFloat, F32},
    {"cvt.f32.s32", &Table::floatOfSigned, S32, F32},
    {"cvt.f32.u32", &Table::floatOfUnsigned, U32, F32},
    {"cvt.rzi.s32.f32", &Table::truncateToSigned, F32, S32},
    {"cvt.rzi.ftz.s32.f32", &Table::truncateToSigned, F32, S32},
    {"rcp.f32", &Table::reciprocalFloat, F32},
    {"sqrt.f32", &Table::rootFloat, F32},
    {"cvt.sat.f32.f32", &Table::saturateFloat, F32},
    {"neg.f32", &Table::negateFloat, F32, F32, true},
    {"abs.f32", &Table::absoluteFloat, F32, F32, true},
    {"neg.ftz.f32", &Table::negateFloat, F32, F32, true},
    {"abs.ftz.f32", &Table::absoluteFloat, F32, F32, true},
    {"add.ftz.f32", &Table::addFlushed, F32, F32, true},
    {"sub.ftz.f32", &Table::subtractFlushed, F32, F32, true},
    {"mul.ftz.f32", &Table::multiplyFlushed, F32, F32, true},
    {"fma.ftz.f32", &Table::multiplyAddFlushed, F32, F32, true},
    {"min.ftz.f32", &Table::minimumFlushed, F32, F32, true},
    {"max.ftz.f32", &Table::maximumFlushed, F32, F32, true},
    {"fma.rm.f32", &Table::multiplyAddDown, F32, F32, true},
    {"ex2.approx.f32", &Table::powerOfTwo, F32, F32, true},
    {"ex2.approx.ftz.f32", &Table::powerOfTwo, F32, F32, true},
    {"cvt.rni.f32.f32", &Table::roundToNearest, F32, F32, true},
    {"cvt.rmi.f32.f32", &Table::roundDown, F32, F32, true},
    {"cvt.rpi.f32.f32", &Table::roundUp, F32, F32, true},
    {"cvt.rzi.f32.f32", &Table::roundToZero, F32, F32, true},
    {"cvt.f32.f16", &Table::floatOfHalf, F16, F32, true},
    {"cvt.f16.f32", &Table::halfOfFloat, F32, F16, true},
    {"cvt.f32.s64", &Table::floatOfWide, S64, F32, true},
    {"cvt.f32.u64", &Table::floatOfWide, U64, F32, true},
    {"cvt.f64.s64", &Table::doubleOfWide, S64, F64, true},
    {"cvt.f64.u64", &Table::doubleOfWide, U64, F64, true},
    {"cvt.f64.s32", &Table::doubleOfSigned, S32, F64},
    {"cvt.f64.u32", &Table::doubleOfUnsigned, U32, F64},
    {"sqrt.f64", &Table::rootDouble, F64, F64, true},
    {"neg.f64", &Table::negateDouble, F64, F64, true},
    {"abs.f64", &Table::absoluteDouble, F64, F64, true},
    {"cvt.f64.f32", &Table::doubleOfFloat, F32, F64, true},
    {"cvt.f32.f64", &Table::floatOfDouble, F64, F32, true},
    {"add.f64", &Table::addDouble, F64, F64, true},
    {"sub.f64", &Table::subtractDouble, F64, F64, true},
    {"mul.f64", &Table::multiplyDouble, F64, F64, true},
    {"fma.f64", &Table::multiplyAddDouble, F64, F64, true},
    {"div.f64", &Table::divideDouble, F64, F64, true},
});

std::size_t sourceCountOf(std::string_view opcode)
{
    if (isOneOf(opcode, {"cvt", "neg", "abs", "rcp", "sqrt", "ex2"})) {
        return 1;
    }
    return opcode == "mad" || opcode == "fma" ? 3 : 2;
}

bool decodeListed(Decoder &decoder, const Table &table)
{
    std::string spelling = decoder.instruction().spelling;
    if (const std::size_t rounding = spelling.find(".rn."); rounding != std::string::npos) {
        spelling.erase(rounding, 3);
    }
    const auto *form = std::ranges::find(forms, spelling, &VectorForm::spelling);
    if (form == forms.end()) {
        return false;
    }
    decoder.takeAllStartingWith("");
    Op op{.run = table.*form->handler};
    for (std::size_t index = 1; index <= sourceCountOf(decoder.opcode()); ++index) {
        op.operands[index] =
            decoder.source(index, index == 2 && decoder.opcode().starts_with("sh") ? U32 : form->source);
    }
    op.operands[0] = decoder.destination(0, form->result);
    if (form->hasHardCases) {
        decoder.routine().emitShortCut(op, decoder.instruction());
        return true;
    }
    return decoder.emit(op);
}

/// Logic and selection treat the rows of a wide value one by one.
bool decodeRowByRow(Decoder &decoder, const Table &table)
{
    constexpr std::array<std::string_view, 5> opcodes{"and", "xor", "or", "not", "selp"};
    const std::array handlers{table.bitAnd, table.bitXor, table.bitOr, table.bitXor, table.select};
    const auto which =
        static_cast<std::uint32_t>(std::ranges::find(opcodes, decoder.opcode()) - opcodes.begin());
    const DataType type = which < opcodes.size() ? decoder.takeType().value_or(B128) : B128;
    const bool inverts = decoder.opcode() == "not";
    const bool selects = decoder.opcode() == "selp";
    if (type == B128 || (selects && type == Pred)) {
        return false;
    }
    const Slot a = decoder.source(1, type);
    const Slot b = inverts ? decoder.constant(~0ULL, type) : decoder.source(2, type);
    const Slot condition = selects ? decoder.source(3, Pred) : Slot::Zero;
    const Slot result = decoder.destination(0, type);
    if (type == Pred) {
        const bool branches = decoder.routine().nextBranchesOn(decoder.operand(0));
        return decoder.emit(branches ? combinePredicates<true> : combinePredicates<false>, {result, a, b},
                            inverts ? std::uint32_t{PredicateXor} : PredicateAnd + which);
    }
    for (unsigned row = 0; row < rowsOf(type); ++row) {
        decoder.emit(handlers[which], {rowAfter(result, row), rowAfter(a, row), rowAfter(b, row), condition});
    }
    return true;
}

/// Extends the low `bytes` of a word, into a scratch row if they are not all of it.
Slot wholeWord(Decoder &decoder, const Table &table, Slot slot, DataType type)
{
    const unsigned spareBits = 32 - 8 * std::min(ptx::sizeOf(type), 4U);
    if (spareBits == 0) {
        return slot;
    }
    const Slot word = decoder.scratch();
    if (ptx::isSigned(type)) {
        decoder.emit(table.shiftLeft, {word, slot, decoder.constant(spareBits)});
        decoder.emit(table.shiftRightSigned, {word, word, decoder.constant(spareBits)});
    } else {
        decoder.emit(table.bitAnd, {word, slot, decoder.constant(allLanes >> spareBits)});
    }
    return word;
}

bool decodeResize(Decoder &decoder, const Table &table, DataType to, DataType from)
{
    const Slot word = wholeWord(decoder, table, wholeWord(decoder, table, decoder.source(1, from), from), to);
    const Slot result = decoder.destination(0, to);
    decoder.emitRowCopy(result, word);
    if (ptx::sizeOf(to) < 8) {
        return true;
    }
    return ptx::isSigned(from)
               ? decoder.emit(table.shiftRightSigned, {rowAfter(result), word, decoder.constant(31)})
               : decoder.emitRowCopy(rowAfter(result), Slot::Zero);
}

bool decodeConversion(Decoder &decoder, const Table &table)
{
    const DataType to = decoder.takeType().value_or(Pred);
    const DataType from = decoder.takeType().value_or(Pred);
    if (ptx::isInteger(to) && ptx::isInteger(from)) {
        return (ptx::sizeOf(to) < 8 || ptx::sizeOf(from) < 8) && decodeResize(decoder, table, to, from);
    }
    if (to == F32 && ptx::isInteger(from) && ptx::sizeOf(from) < 4 && decoder.take("rn")) {
        const Slot word = wholeWord(decoder, table, decoder.source(1, from), from);
        return decoder.emit(table.floatOfSigned, {decoder.destination(0, F32), word});
    }
    if (from != F32 || !ptx::isInteger(to) || ptx::sizeOf(to) > 4 || !decoder.take("rzi")) {
        return false;
    }
    decoder.take("ftz");
    const unsigned bits = std::min(8 * ptx::sizeOf(to) - (ptx::isSigned(to) ? 1 : 0), 31U);
    const Slot limit = decoder.constant(std::bit_cast<std::uint32_t>(static_cast<float>(1U << bits)));
    const Slot value = decoder.source(1, F32);
    decoder.routine().emitShortCut({table.truncateBelow, {decoder.destination(0, to), value, limit}},
                                   decoder.instruction());
    return true;
}

bool decodeWideProduct16(Decoder &decoder, const Table &table)
{
    const auto type = decoder.takeType();
    if (!decoder.take("wide") || (type != U16 && type != S16)) {
        return false;
    }
    const auto factor = [&](std::size_t index) {
        const ptx::Operand &value = decoder.operand(index);
        const bool isWhole =
            value.kind == ptx::Operand::Kind::Integer && value.value >= 0 && value.value < 0x8000;
        return wholeWord(decoder, table, decoder.source(value, *type), isWhole ? B32 : *type);
    };
    const Slot a = factor(1);
    const Slot b = factor(2);
    return decoder.emit(table.multiply, {decoder.destination(0, B32), a, b});
}

const Table::Comparison *comparisonFor(const Table &table, DataType type, std::uint32_t relation)
{
    if (type == F32) {
        return std::array{&table.lessFloat, &table.equalFloat, &table.lessOrEqualFloat}[relation - 1];
    }
    if (type == F64) {
        return std::array<const Table::Comparison *, 3>{&table.lessDouble, nullptr,
                                                        &table.lessOrEqualDouble}[relation - 1];
    }
    const bool isWide = ptx::sizeOf(type) == 8;
    if (relation == Equal) {
        return isWide ? &table.equal64 : &table.equal;
    }
    if (ptx::isSigned(type)) {
        return isWide ? &table.lessSigned64 : &table.lessSigned;
    }
    return isWide ? &table.lessUnsigned64 : &table.lessUnsigned;
}

/// Negating the result and swapping the operands leave only <, == and, for floats, <=.
bool decodeComparison(Decoder &decoder, const Table &table)
{
    const DataType type = decoder.takeType().value_or(Pred);
    const bool isReal = type == F32 || type == F64;
    std::uint32_t relation = takeRelation(decoder).value_or(0);
    const bool negates = isReal ? (relation & Unordered) != 0 : std::popcount(relation) == 2;
    relation = (negates ? ~relation : relation) & (Less | Equal | Greater);
    const bool swaps = (relation & (Less | Greater)) == Greater;
    relation ^= swaps ? Less | Greater : 0;
    if ((!isReal && !ptx::isInteger(type)) || relation == 0 || relation >= Greater
        || decoder.items(0).size() != 1 || decoder.operandCount() != 3) {
        return false;
    }
    const Table::Comparison *comparison = comparisonFor(table, type, relation);
    if (!comparison) {
        return false;
    }
    const bool flushes = type == F32 && decoder.take("ftz");
    const auto prepared = [&](std::size_t index) {
        const Slot value = wholeWord(decoder, table, decoder.source(index, type), type);
        if (!flushes) {
            return value;
        }
        const Slot copy = decoder.scratch();
        decoder.emit(table.flush, {copy, value});
        return copy;
    };
    const Slot a = prepared(swaps ? 2 : 1);
    const Slot b = prepared(swaps ? 1 : 2);
    const Handler handler =
        decoder.routine().nextBranchesOn(decoder.operand(0)) ? comparison->andBranch : comparison->alone;
    return decoder.emit(handler, {decoder.destination(0, Pred), a, b}, negates ? allLanes : 0);
}

} // namespace

bool decodeVector(Decoder &decoder)
{
    const Table *table = decoder.routine().vectorHandlers();
    const std::string_view opcode = decoder.opcode();
    if (!table) {
        return false;
    }
    if (opcode == "neg" && decoder.take("s32")) {
        const Slot value = decoder.source(1, S32);
        return decoder.emit(table->subtract, {decoder.destination(0, S32), Slot::Zero, value});
    }
    return decodeListed(decoder, *table) || decodeRowByRow(decoder, *table)
           || (opcode == "cvt" && decodeConversion(decoder, *table))
           || (opcode == "mul" && decodeWideProduct16(decoder, *table))
           || (opcode == "setp" && decodeComparison(decoder, *table));
}

} // namespace warpglass::sim
