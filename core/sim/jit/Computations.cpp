// Machine code for the ops of simd/Arithmetic.h and ops/Predicates.h that have no hard cases.

#include "core/sim/jit/Assembler.h"
#include "core/sim/ops/Predicates.h"

#ifdef __x86_64__
namespace warpglass::sim {
namespace {

using Vector = Assembler::Vector;
using Emitter = OpCompiler::Emitter;
using Instruction = void (Xbyak::CodeGenerator::*)(const Vector &, const Vector &, const Xbyak::Operand &);
using FloatInstruction = void (Xbyak::CodeGenerator::*)(const Vector &, const Xbyak::Operand &,
                                                        const Xbyak::Operand &);

/// The code for one vector of an op's rows.
struct VectorStep
{
    Assembler &code;
    const Op &op;
    unsigned vector;
    Vector low = code.temporary(0); ///< It begins as the first source, and ends as the result.
    Vector high = code.temporary(1);
    Vector other = code.temporary(2);
    Vector extra = code.temporary(3);

    RowOperand source(unsigned index) const { return code.row(op.operands[index], vector); }
    RowOperand highSource(unsigned index) const { return code.row(rowAfter(op.operands[index]), vector); }
};

enum class ResultKind : std::uint8_t { Word, Float, Wide };

Emitter rowOp(std::function<void(const VectorStep &)> compute, ResultKind result = ResultKind::Word)
{
    return [compute = std::move(compute), result](Assembler &code, const Op &op) {
        for (unsigned vector = 0; vector < code.vectorsPerRow; ++vector) {
            const VectorStep step{code, op, vector};
            code.vmovaps(step.low, step.source(1));
            compute(step);
            if (result == ResultKind::Float) {
                code.canonicalise(step.low);
            }
            code.put(op.operands[0], vector, step.low);
            if (result == ResultKind::Wide) {
                code.put(rowAfter(op.operands[0]), vector, step.high);
            }
        }
    };
}

Emitter integerOp(Instruction instruction)
{
    return rowOp([=](const VectorStep &s) { (s.code.*instruction)(s.low, s.low, s.source(2)); });
}

Emitter floatOp(FloatInstruction instruction, ResultKind result)
{
    return rowOp([=](const VectorStep &s) { (s.code.*instruction)(s.low, s.low, s.source(2)); }, result);
}

void emitSelect(const VectorStep &s)
{
    s.code.vmovaps(s.other, s.low);
    s.code.vmovaps(s.low, s.source(2));
    s.code.replaceWhere(s.op.operands[3], s.vector, s.low, s.other);
}

void emitMultiplyAdd(const VectorStep &s)
{
    s.code.vpmulld(s.low, s.low, s.source(2));
    s.code.vpaddd(s.low, s.low, s.source(3));
}

void emitMultiplyAddFloat(const VectorStep &s)
{
    s.code.vmovaps(s.other, s.source(2));
    s.code.vfmadd213ps(s.low, s.other, s.source(3));
}

/// The carry is the top bit of (a & b) | ((a | b) & ~sum).
void emitAdd64(const VectorStep &s)
{
    Assembler &code = s.code;
    code.vandps(s.other, s.low, s.source(2));
    code.vorps(s.extra, s.low, s.source(2));
    code.vpaddd(s.low, s.low, s.source(2));
    code.vandnps(s.extra, s.low, s.extra);
    code.vorps(s.high, s.other, s.extra);
    code.vpsrld(s.high, s.high, 31);
    code.vpaddd(s.high, s.high, s.highSource(1));
    code.vpaddd(s.high, s.high, s.highSource(2));
}

/// x86 shifts all bits out if the distance is 32 or more, or negative.
void emitShiftLeft64(const VectorStep &s)
{
    Assembler &code = s.code;
    code.vmovaps(s.high, s.highSource(1));
    code.vpsllvd(s.high, s.high, s.source(2));
    code.vmovaps(s.other, code.constant(32));
    code.vpsubd(s.other, s.other, s.source(2));
    code.vpsrlvd(s.other, s.low, s.other);
    code.vorps(s.high, s.high, s.other);
    code.vmovaps(s.other, s.source(2));
    code.vpsubd(s.other, s.other, code.constant(32));
    code.vpsllvd(s.other, s.low, s.other);
    code.vorps(s.high, s.high, s.other);
    code.vpsllvd(s.low, s.low, s.source(2));
}

/// The instruction multiplies the even lanes.
Emitter wideProduct(Instruction instruction)
{
    const auto emit = [=](const VectorStep &s) {
        Assembler &code = s.code;
        code.vmovaps(s.other, s.source(2));
        (code.*instruction)(s.high, s.low, s.other);
        code.vpsrlq(s.high, s.high, 32);
        code.vpsrlq(s.extra, s.low, 32);
        code.vpmulld(s.low, s.low, s.other);
        code.vpsrlq(s.other, s.other, 32);
        (code.*instruction)(s.extra, s.extra, s.other);
        code.vpsrlq(s.extra, s.extra, 32);
        code.vpsllq(s.extra, s.extra, 32);
        code.vorps(s.high, s.high, s.extra);
    };
    return rowOp(emit, ResultKind::Wide);
}

void putFlipped(Assembler &code, const Op &op)
{
    if (op.mode != 0) {
        code.xor_(code.eax, op.mode);
    }
    code.putPredicate(op.operands[0]);
}

/// Flipping the signs makes a signed comparison of an unsigned one.
Emitter comparisonOp(Assembler::Relation relation, bool flipsSigns = false)
{
    return [=](Assembler &code, const Op &op) {
        const bool swaps = relation == Assembler::Relation::Greater;
        for (unsigned vector = 0; vector < code.vectorsPerRow; ++vector) {
            const VectorStep s{code, op, vector};
            const RowOperand right = s.source(swaps ? 1 : 2);
            code.vmovaps(s.low, s.source(swaps ? 2 : 1));
            if (flipsSigns) {
                code.vmovaps(s.extra, code.constant(1U << 31));
                code.vxorps(s.low, s.extra, s.low);
                code.vxorps(s.other, s.extra, right);
                code.collectLanes(vector, relation, s.low, s.other);
            } else {
                code.collectLanes(vector, relation, s.low, right);
            }
        }
        putFlipped(code, op);
    };
}

void emitPredicateLogic(Assembler &code, const Op &op)
{
    const Xbyak::Address second = code.predicate(op.operands[2]);
    code.mov(code.eax, code.predicate(op.operands[1]));
    if (op.mode == PredicateAnd) {
        code.and_(code.eax, second);
    } else if (op.mode == PredicateXor) {
        code.xor_(code.eax, second);
    } else {
        code.or_(code.eax, second);
    }
    code.putPredicate(op.operands[0]);
}

void emitPredicateCopy(Assembler &code, const Op &op)
{
    code.mov(code.eax, code.predicate(op.operands[1]));
    putFlipped(code, op);
}

} // namespace

void OpCompiler::addComputations(const VectorHandlers &handlers)
{
    using enum ResultKind;
    using X = Xbyak::CodeGenerator;
    computations = {
        {handlers.copy, rowOp([](const VectorStep &) {})},
        {handlers.select, rowOp(emitSelect)},
        {handlers.add, integerOp(&X::vpaddd)},
        {handlers.subtract, integerOp(&X::vpsubd)},
        {handlers.multiply, integerOp(&X::vpmulld)},
        {handlers.multiplyAdd, rowOp(emitMultiplyAdd)},
        {handlers.bitAnd, floatOp(&X::vandps, Word)},
        {handlers.bitOr, floatOp(&X::vorps, Word)},
        {handlers.bitXor, floatOp(&X::vxorps, Word)},
        {handlers.shiftLeft, integerOp(&X::vpsllvd)},
        {handlers.shiftRightSigned, integerOp(&X::vpsravd)},
        {handlers.shiftRightUnsigned, integerOp(&X::vpsrlvd)},
        {handlers.minimumSigned, integerOp(&X::vpminsd)},
        {handlers.maximumSigned, integerOp(&X::vpmaxsd)},
        {handlers.minimumUnsigned, integerOp(&X::vpminud)},
        {handlers.maximumUnsigned, integerOp(&X::vpmaxud)},
        {handlers.absolute, rowOp([](const VectorStep &s) { s.code.vpabsd(s.low, s.low); })},
        {handlers.wideSigned, wideProduct(&X::vpmuldq)},
        {handlers.wideUnsigned, wideProduct(&X::vpmuludq)},
        {handlers.add64, rowOp(emitAdd64, Wide)},
        {handlers.shiftLeft64, rowOp(emitShiftLeft64, Wide)},
        {handlers.addFloat, floatOp(&X::vaddps, Float)},
        {handlers.subtractFloat, floatOp(&X::vsubps, Float)},
        {handlers.multiplyFloat, floatOp(&X::vmulps, Float)},
        {handlers.divideFloat, floatOp(&X::vdivps, Float)},
        {handlers.multiplyAddFloat, rowOp(emitMultiplyAddFloat, Float)},
        {handlers.floatOfSigned, rowOp([](const VectorStep &s) { s.code.vcvtdq2ps(s.low, s.low); })},
        {copyPredicate, emitPredicateCopy},
        {combinePredicates<false>, emitPredicateLogic},
        {combinePredicates<true>, emitPredicateLogic},
    };
}

/// A handler that also does the branch after it is compiled as the comparison alone.
void OpCompiler::addComparisons(const VectorHandlers &handlers)
{
    using enum Assembler::Relation;
    const auto add = [this](const VectorHandlers::Comparison &comparison, const Emitter &emitter) {
        computations[comparison.alone] = emitter;
        computations[comparison.andBranch] = emitter;
    };
    add(handlers.equal, comparisonOp(Equal));
    add(handlers.lessSigned, comparisonOp(Greater));
    add(handlers.lessUnsigned, comparisonOp(Greater, true));
    add(handlers.equalFloat, comparisonOp(EqualFloat));
    add(handlers.lessFloat, comparisonOp(LessFloat));
    add(handlers.lessOrEqualFloat, comparisonOp(LessOrEqualFloat));
}

} // namespace warpglass::sim
#endif
