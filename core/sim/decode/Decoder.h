#pragma once

#include "core/ptx/Program.h"
#include "core/sim/memory/Access.h"

#include <span>

namespace warpglass::sim {

class RoutineBuilder;
using ptx::DataType;
using ptx::StateSpace;

enum class OperandRole : std::uint8_t { Source, Destination };

/// One instruction, as an instruction family sees it.
///
/// A family takes the modifiers that it understands, asks for the operands' slots and emits ops. What it
/// emitted counts only if no modifier and no operand is left over, so nothing is ever run by guesswork.
class Decoder
{
public:
    Decoder(RoutineBuilder &routine, const ptx::Instruction &instruction);

    std::string_view opcode() const { return m_opcode; }

    /// Modifiers are named without their dot, and may come in any order. Types come in theirs.
    bool take(std::string_view modifier);
    std::optional<unsigned> takeOneOf(std::initializer_list<std::string_view> choices);
    std::optional<DataType> takeType();
    StateSpace takeSpace();
    void takeAllStartingWith(std::string_view prefix);

    /// All modifiers and operands, for an instruction whose op needs none of them.
    void takeEverything();

    std::size_t operandCount() const { return m_instruction.operands.size(); }
    const ptx::Operand &operand(std::size_t index);

    /// The items of `{a, b}` or `a|b`. Any other operand is its own only item.
    std::span<const ptx::Operand> items(std::size_t index);

    /// Where a value can be read: a register, a number, a special register or a variable's address.
    Slot source(const ptx::Operand &value, DataType type);
    Slot source(std::size_t index, DataType type) { return source(operand(index), type); }

    /// Where a result goes. If the register is wider than the type, the result is extended afterwards.
    Slot destination(const ptx::Operand &target, DataType type);
    Slot destination(std::size_t index, DataType type) { return destination(operand(index), type); }

    /// Each row of each of an operand's items().
    std::vector<Slot> itemRows(std::size_t index, DataType type, OperandRole role);
    AddressSlots address(const ptx::Operand &place, StateSpace space);
    AddressSlots address(std::size_t index, StateSpace space) { return address(operand(index), space); }

    /// The predicate before a `bra`, and the mask to XOR onto it. Other guards are taken care of.
    std::pair<Slot, LaneMask> guard();

    Slot constant(std::uint64_t bits, DataType type = DataType::B32);

    /// Rows for passing values between this instruction's ops.
    Slot scratch(unsigned rows = 1);

    /// The predicate that `add.cc` and its kin write and read.
    Slot carry();

    /// For more operands than an Op holds. The result is an index into Kernel::slotLists.
    std::uint32_t addSlotList(std::vector<Slot> list);

    /// These return true, for `return decoder.emit(..)`.
    bool emit(const Op &op);
    bool emit(Handler handler, const Op::Slots &operands, std::uint32_t mode = 0)
    {
        return emit({handler, operands, mode});
    }
    bool emitCopy(const ptx::Operand &target, Slot from, DataType type);
    bool emitRowCopy(Slot to, Slot from, unsigned rows = 1);

    /// For one of Kernel::localVariables, which begins `depth` bytes below the top of the stack.
    void emitAddressOfLocal(Slot to, std::uint32_t variable, std::uint32_t depth, std::int64_t offset);

    /// Adds to Op::mode how many groups a `wait_group` leaves pending. False unless its operand is a number.
    bool emitGroupWait(Op op);
    /// Makes the next op wait until all of the warp's live lanes are at this instruction.
    void emitWarpMeeting();

    /// Refuses the kernel. A family that merely does not know a form returns false instead.
    [[noreturn]] void refuse(std::string reason = {}) const;

    const ptx::Instruction &instruction() const { return m_instruction; }
    RoutineBuilder &routine() { return m_routine; }

    bool isUsedUp() const;

    /// These end a family's try: with what the destinations are still owed, or to let another family try.
    void finish();
    void restart();

private:
    Slot registerSlot(const ptx::Operand &reg, DataType type);
    Slot addressOfVariable(const ptx::Operand &variable, DataType type);

    RoutineBuilder &m_routine;
    const ptx::Instruction &m_instruction;
    std::string_view m_opcode;
    std::vector<std::string_view> m_modifiers;
    std::vector<std::string_view> m_untakenModifiers;
    std::uint32_t m_takenOperands = 0;
    std::vector<Op> m_extensions;
};

} // namespace warpglass::sim
