#include "core/sim/decode/Syntax.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"

#include <ranges>

namespace warpglass::sim {
namespace {

bool readVariables(const ptx::Operand &list, std::vector<std::uint32_t> &variables)
{
    for (const ptx::Operand &item : list.items) {
        if (item.kind != ptx::Operand::Kind::Variable) {
            return false;
        }
        variables.push_back(item.index);
    }
    return list.kind == ptx::Operand::Kind::List;
}

} // namespace

bool hasModifier(const ptx::Instruction &instruction, std::string_view modifier)
{
    const std::string_view spelling = instruction.spelling;
    for (std::size_t dot = 0; (dot = spelling.find('.', dot)) != std::string_view::npos;) {
        ++dot;
        if (spelling.substr(dot, spelling.find('.', dot) - dot) == modifier) {
            return true;
        }
    }
    return false;
}

std::vector<ptx::DataType> typesOf(const ptx::Instruction &instruction)
{
    std::vector<ptx::DataType> types;
    for (const auto modifier : std::views::split(instruction.spelling, '.')) {
        if (const auto type = ptx::typeNamed({modifier.begin(), modifier.end()})) {
            types.push_back(*type);
        }
    }
    return types;
}

const ptx::Operand *addressIn(const ptx::Instruction &instruction)
{
    return findBy(instruction.operands, true, &ptx::Operand::bracketed);
}

bool isParameter(const ptx::Program &program, const ptx::Operand &address)
{
    return address.kind == ptx::Operand::Kind::Variable
           && program.variables[address.index].space == ptx::StateSpace::Param;
}

bool isStackAddress(const ptx::Function &function, const ptx::Operand &address)
{
    return address.kind == ptx::Operand::Kind::Register
           && function.registers[address.index].name.starts_with("%SP");
}

bool writesFirstOperand(const ptx::Instruction &instruction)
{
    const std::string_view opcode = instruction.opcode();
    if (opcode == "bar" || opcode == "barrier") {
        return contains(instruction.spelling, ".red");
    }
    return !instruction.operands.empty() && !instruction.operands[0].bracketed && opcode != "brx"
           && opcode != "call" && opcode != "nanosleep";
}

std::optional<CallParts> callPartsOf(const ptx::Instruction &instruction)
{
    if (instruction.opcode() != "call" || instruction.operands.empty()) {
        return std::nullopt;
    }
    const auto &operands = instruction.operands;
    CallParts parts;
    const std::size_t target = operands[0].kind == ptx::Operand::Kind::List ? 1 : 0;
    if (target == operands.size() || (target == 1 && !readVariables(operands[0], parts.results))) {
        return std::nullopt;
    }
    parts.target = &operands[target];
    if (target + 1 < operands.size() && operands[target + 1].kind != ptx::Operand::Kind::Label
        && !readVariables(operands[target + 1], parts.arguments)) {
        return std::nullopt;
    }
    return parts;
}

} // namespace warpglass::sim
