#pragma once

#include "core/ptx/Program.h"
#include "core/sim/decode/Unsupported.h"

/// What can be told about an instruction without decoding it.
namespace warpglass::sim {

/// Calls `visit` for an operand, or for each of its items.
template <class Operand, class Visitor>
void forEachTerm(Operand &operand, const Visitor &visit)
{
    if (operand.items.empty()) {
        visit(operand);
    }
    for (auto &item : operand.items) {
        forEachTerm(item, visit);
    }
}

/// Whether an instruction has a modifier, which is given without its dot.
bool hasModifier(const ptx::Instruction &instruction, std::string_view modifier);

/// The types that an instruction names, in order.
std::vector<ptx::DataType> typesOf(const ptx::Instruction &instruction);

/// An instruction's first operand in brackets, or null.
const ptx::Operand *addressIn(const ptx::Instruction &instruction);

/// Whether an address is a `.param` variable's.
bool isParameter(const ptx::Program &program, const ptx::Operand &address);

/// Whether an address is a constant distance from the function's stack pointer.
bool isStackAddress(const ptx::Function &function, const ptx::Operand &address);

/// No instruction writes any other operand.
bool writesFirstOperand(const ptx::Instruction &instruction);

/// Calls `visit(register, isWritten)` for each register that an instruction names, the ones read first.
template <class Visitor>
void forEachRegister(const ptx::Instruction &instruction, const Visitor &visit)
{
    if (instruction.guard) {
        visit(instruction.guard->index, false);
    }
    const bool accumulates = instruction.spelling.starts_with("wgmma");
    for (std::size_t index = instruction.operands.size(); index-- > 0;) {
        const bool written = index == 0 && writesFirstOperand(instruction);
        forEachTerm(instruction.operands[index], [&](const ptx::Operand &term) {
            if (term.kind != ptx::Operand::Kind::Register) {
                return;
            }
            if (written && accumulates) {
                visit(term.index, false);
            }
            visit(term.index, written);
        });
    }
}

/// `call (results), target, (arguments), prototype`
struct CallParts
{
    const ptx::Operand *target = nullptr;
    std::vector<std::uint32_t> results; ///< Into Program::variables.
    std::vector<std::uint32_t> arguments;
};

std::optional<CallParts> callPartsOf(const ptx::Instruction &instruction);

/// How many rows hold that many bytes of each lane.
constexpr std::uint64_t rowsFor(std::uint64_t bytes)
{
    return (bytes + 3) / 4;
}

inline unsigned rowsOf(ptx::DataType type)
{
    return type == ptx::DataType::Pred ? 1 : rowsFor(ptx::sizeOf(type));
}

} // namespace warpglass::sim
