#include "core/sim/jit/Assembler.h"

#include <algorithm>

#ifdef __x86_64__
namespace warpglass::sim {
namespace {

constexpr std::uint32_t canonicalNan = 0x7fffffff;

/// The immediates of `vcmpps`, from Relation::EqualFloat on.
constexpr std::array<std::uint8_t, 4> floatPredicates{0x00, 0x11, 0x12, 0x03};

std::uint8_t predicateOf(Assembler::Relation relation)
{
    return floatPredicates.at(static_cast<unsigned>(relation)
                              - static_cast<unsigned>(Assembler::Relation::EqualFloat));
}

Xbyak::Opmask activeMaskRegister(unsigned vector)
{
    return Xbyak::Opmask(static_cast<int>(1 + vector));
}

} // namespace

Assembler::Assembler(InstructionSet set)
    : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow)
    , width(set == InstructionSet::Avx512 ? 16 : 8)
{
    setDefaultJmpNEAR(true);
}

/// Registers from 16 on do not slow SSE code down, and so need no `vzeroupper`.
Assembler::Vector Assembler::temporary(unsigned number) const
{
    const auto index = static_cast<int>(number);
    return hasMaskRegisters() ? Vector(Xbyak::Operand::ZMM, 16 + index) : Vector(Xbyak::Operand::YMM, index);
}

Xbyak::RegExp Assembler::placeOf(Slot slot, unsigned vector) const
{
    return registers + static_cast<std::size_t>(slot) + vector * width * sizeof(std::uint32_t);
}

RowOperand Assembler::row(Slot slot, unsigned vector) const
{
    RowOperand operand{ptr[placeOf(slot, vector)]};
    if (const auto *copy = std::ranges::find(m_copies, std::optional(RowVector(slot, vector)));
        copy != m_copies.end()) {
        operand.copy = temporary(copyRegisters[copy - m_copies.begin()]);
    }
    return operand;
}

/// The oldest copy gives way.
Assembler::Vector Assembler::takeCopyRegister(RowVector place)
{
    std::ranges::replace(m_copies, std::optional(place), std::optional<RowVector>());
    const std::size_t index = m_nextCopy++ % m_copies.size();
    m_copies[index] = place;
    return temporary(copyRegisters[index]);
}

Xbyak::Address Assembler::predicate(Slot slot) const
{
    return dword[registers - (rowNumber(slot) + 1) * sizeof(LaneMask)];
}

Xbyak::Address Assembler::constant(const Words &words)
{
    return ptr[rip + m_constants[words]];
}

Xbyak::Address Assembler::constant(std::uint32_t first, std::uint32_t step)
{
    Words words;
    for (unsigned lane = 0; lane < words.size(); ++lane) {
        words[lane] = first + lane * step;
    }
    return constant(words);
}

/// Turns a LaneMask in every lane into all ones in the lanes that it names.
void Assembler::expandMask(const Vector &lanes, unsigned vector)
{
    Words bits{};
    for (unsigned lane = 0; lane < width; ++lane) {
        bits[lane] = laneBit(vector * width + lane);
    }
    vpand(lanes, lanes, constant(bits));
    vpcmpeqd(lanes, lanes, constant(bits));
}

void Assembler::prepareMasks()
{
    if (hasMaskRegisters()) {
        kmovd(activeMaskRegister(0), active);
        kshiftrd(activeMaskRegister(1), activeMaskRegister(0), width);
        return;
    }
    for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
        vpbroadcastd(activeMask(vector), dword[context + offsetof(Context, active)]);
        expandMask(activeMask(vector), vector);
    }
}

/// A masked store would stall the load that follows it.
void Assembler::put(Slot slot, unsigned vector, const Vector &value)
{
    const RowOperand before = row(slot, vector);
    const Vector merged = hasMaskRegisters() ? takeCopyRegister({slot, vector}) : spare();
    if (!isMasked) {
        vmovaps(merged, value);
    } else if (hasMaskRegisters()) {
        vmovaps(merged, before);
        vmovaps(merged | activeMaskRegister(vector), value);
    } else {
        vmovaps(merged, before);
        vblendvps(merged, merged, value, activeMask(vector));
    }
    vmovaps(before.address, merged);
}

void Assembler::putPredicate(Slot slot)
{
    if (isMasked) {
        xor_(eax, predicate(slot));
        and_(eax, active);
        xor_(eax, predicate(slot));
    }
    mov(predicate(slot), eax);
}

/// The result is in k3 where there are mask registers.
void Assembler::compare(const Vector &result, Relation relation, const Vector &left,
                        const Xbyak::Operand &right)
{
    if (relation == Relation::Equal) {
        hasMaskRegisters() ? vpcmpeqd(k3, left, right) : vpcmpeqd(result, left, right);
    } else if (relation == Relation::Greater) {
        hasMaskRegisters() ? vpcmpgtd(k3, left, right) : vpcmpgtd(result, left, right);
    } else if (hasMaskRegisters()) {
        vcmpps(k3, left, right, predicateOf(relation));
    } else {
        vcmpps(result, left, right, predicateOf(relation));
    }
}

void Assembler::collectLanes(unsigned vector, Relation relation, const Vector &left,
                             const Xbyak::Operand &right)
{
    const Xbyak::Reg32 bits = vector == 0 ? eax : edx;
    compare(spare(), relation, left, right);
    hasMaskRegisters() ? kmovw(bits, k3) : vmovmskps(bits, spare());
    if (vector != 0) {
        shl(edx, static_cast<int>(vector * width));
        or_(eax, edx);
    }
}

void Assembler::replaceWhere(Slot condition, unsigned vector, const Vector &value,
                             const Xbyak::Operand &other)
{
    if (hasMaskRegisters()) {
        kmovw(k3, ptr[predicate(condition).getRegExp() + vector * width / 8]);
        vmovaps(value | k3, other);
        return;
    }
    vpbroadcastd(spare(), predicate(condition));
    expandMask(spare(), vector);
    vblendvps(value, value, other, spare());
}

/// Behind a branch, the next op need not wait for the comparison.
void Assembler::canonicalise(const Vector &value)
{
    Xbyak::Label done;
    compare(spare(), Relation::Unordered, value, value);
    hasMaskRegisters() ? kortestw(k3, k3) : vtestps(spare(), spare());
    jz(done, T_SHORT);
    if (hasMaskRegisters()) {
        vmovaps(value | k3, constant(canonicalNan));
    } else {
        vblendvps(value, value, constant(canonicalNan), spare());
    }
    L(done);
}

void Assembler::jumpUnlessEqual(const Vector &left, const Xbyak::Operand &right, const Xbyak::Label &target)
{
    if (hasMaskRegisters()) {
        vpcmpeqd(k3, left, right);
        kortestw(k3, k3);
        jnc(target);
    } else {
        vpxor(spare(), left, right);
        vptest(spare(), spare());
        jnz(target);
    }
}

void Assembler::leaveVectors()
{
    if (!hasMaskRegisters()) {
        vzeroupper();
    }
}

void Assembler::finish()
{
    while (getSize() % sizeof(Words) != 0) {
        int3();
    }
    for (auto &[words, label] : m_constants) {
        L(label);
        for (const std::uint32_t value : words) {
            dd(value);
        }
    }
    readyRE();
}

OpCompiler::OpCompiler(const VectorHandlers &handlers)
{
    addComputations(handlers);
    addComparisons(handlers);
    addTransfers(handlers);
}

} // namespace warpglass::sim
#endif
