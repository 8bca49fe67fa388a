#pragma once

#ifdef __x86_64__
#include "core/sim/simd/VectorHandlers.h"

#include <xbyak/xbyak.h>

#include <functional>
#include <map>
#include <optional>

namespace warpglass::sim {

/// A vector of a row, as an instruction's operand: in memory, or in a register that has a copy.
struct RowOperand
{
    Xbyak::Address address;
    std::optional<Xbyak::Xmm> copy;

    operator const Xbyak::Operand &() const
    {
        return copy ? static_cast<const Xbyak::Operand &>(*copy) : address;
    }
};

/// Xbyak's assembler, with the simulator's rows and lanes. It hides how AVX2 and AVX-512 differ.
///
/// The code uses only registers that a function need not save, and no stack, so it can jump to any handler.
/// rax, rcx, rdx and rsi are free for each op, and so are temporary(0) to temporary(3 + vectorsPerRow).
class Assembler : public Xbyak::CodeGenerator
{
public:
    using Vector = Xbyak::Xmm;
    enum class Relation : std::uint8_t { Equal, Greater, EqualFloat, LessFloat, LessOrEqualFloat, Unordered };

    explicit Assembler(InstructionSet set);

    const Xbyak::Reg64 context = rdi;
    const Xbyak::Reg64 registers = r8;
    const Xbyak::Reg32 active = r10d;

    const unsigned width; ///< In lanes.
    const unsigned vectorsPerRow = warpSize / width;

    /// Whether the code that is being made is for warps in which not all lanes are active.
    bool isMasked = false;

    Vector temporary(unsigned number) const;
    RowOperand row(Slot slot, unsigned vector) const;
    Xbyak::Address firstWord(Slot slot, unsigned vector) const { return dword[placeOf(slot, vector)]; }
    Xbyak::Address predicate(Slot slot) const;

    /// A vector whose lanes count up from `first`.
    Xbyak::Address constant(std::uint32_t first, std::uint32_t step = 0);

    /// Masked code needs this once after `active` is set.
    void prepareMasks();

    /// These write the active lanes. The second takes eax.
    void put(Slot slot, unsigned vector, const Vector &value);
    void putPredicate(Slot slot);

    /// With AVX-512 the last vectors that were put also stay in registers, so that a chain of ops does not
    /// wait for memory. This comes wherever other code may jump in.
    void forgetCopies() { m_copies = {}; }

    /// Sets a vector's bits of eax to a comparison. Vector 0 comes first. It changes edx.
    void collectLanes(unsigned vector, Relation relation, const Vector &left, const Xbyak::Operand &right);

    /// These replace lanes of `value`: those where a predicate is set, and NaNs by the GPU's.
    void replaceWhere(Slot condition, unsigned vector, const Vector &value, const Xbyak::Operand &other);
    void canonicalise(const Vector &value);

    void jumpUnlessEqual(const Vector &left, const Xbyak::Operand &right, const Xbyak::Label &target);

    /// Comes before each jump or return to compiled C++.
    void leaveVectors();

    /// Adds the constants, and makes the code executable.
    void finish();

private:
    using Words = std::array<std::uint32_t, 16>;

    using RowVector = std::pair<Slot, unsigned>;
    static constexpr std::array copyRegisters{6U, 7U, 9U, 10U, 11U, 12U, 13U, 14U, 15U};

    Vector takeCopyRegister(RowVector place);
    Xbyak::RegExp placeOf(Slot slot, unsigned vector) const;
    Xbyak::Address constant(const Words &words);
    void compare(const Vector &result, Relation relation, const Vector &left, const Xbyak::Operand &right);
    void expandMask(const Vector &lanes, unsigned vector);
    bool hasMaskRegisters() const { return width == 16; }

    // AVX2 has its masks in vectors.
    Vector spare() const { return temporary(8); }
    Vector activeMask(unsigned vector) const { return temporary(12 + vector); }

    std::map<Words, Xbyak::Label> m_constants;
    std::array<std::optional<RowVector>, copyRegisters.size()> m_copies;
    std::size_t m_nextCopy = 0;
};

/// Each emits the code for an op, which falls through to that of the next.
struct OpCompiler
{
    using Emitter = std::function<void(Assembler &, const Op &)>;
    using GuardedEmitter = std::function<void(Assembler &, const Op &, const Xbyak::Label &interpret)>;

    explicit OpCompiler(const VectorHandlers &handlers);

    std::map<Handler, Emitter> computations;

    /// These are for whole warps. They jump to `interpret` before they have changed a register.
    std::map<Handler, GuardedEmitter> transfers;

private:
    void addComputations(const VectorHandlers &handlers);
    void addComparisons(const VectorHandlers &handlers);
    void addTransfers(const VectorHandlers &handlers);
};

} // namespace warpglass::sim
#endif
