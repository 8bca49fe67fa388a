#include "core/estimate/RegisterFacts.h"

#include "core/base/Text.h"
#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpglass::estimate {
namespace {

using Kind = ptx::Operand::Kind;

unsigned alignmentOf(std::uint64_t number)
{
    return 1U << std::countr_zero(number | RegisterFacts::widestAccess);
}

unsigned alignmentAfter(const ptx::Instruction &instruction, std::span<const RegisterFacts> sources)
{
    const std::string_view opcode = instruction.opcode();
    const ptx::Operand &last = instruction.operands.back();
    if (sources.empty() || sim::hasModifier(instruction, "hi")) {
        return 1;
    }
    const unsigned first = sources.front().alignment;
    if (opcode == "shl") {
        return last.kind == Kind::Integer ? alignmentOf(std::uint64_t{first} << (last.value & 31)) : first;
    }
    if ((opcode == "mul" || opcode == "mad") && sources.size() >= 2) {
        const unsigned product = alignmentOf(first * sources[1].alignment);
        return opcode == "mad" ? std::min(product, sources.back().alignment) : product;
    }
    if (opcode == "and") {
        return std::max(first, sources.back().alignment);
    }
    const bool keepsIt = isOneOf(opcode, {"add", "sub", "or", "xor", "mov", "cvt", "cvta"});
    return keepsIt ? std::min(first, sources.back().alignment) : 1;
}

RegisterFacts factsAfter(const ptx::Program &program, const ptx::Function &function,
                         const ptx::Instruction &instruction, std::span<const RegisterFacts> registers)
{
    if (const ptx::Operand *address = sim::addressIn(instruction)) {
        return {1, function.isKernel && sim::isParameter(program, *address)};
    }
    std::vector<RegisterFacts> sources;
    for (const ptx::Operand &operand : std::span(instruction.operands).subspan(1)) {
        sources.push_back(factsOf(program, operand, registers));
    }
    return {alignmentAfter(instruction, sources), std::ranges::all_of(sources, &RegisterFacts::isUniform)};
}

} // namespace

/// ptxas places shared variables itself, and so knows more than their declared alignment.
RegisterFacts factsOf(const ptx::Program &program, const ptx::Operand &operand,
                      std::span<const RegisterFacts> registers)
{
    const unsigned ofOffset = alignmentOf(operand.value);
    switch (operand.kind) {
    case Kind::Register:
        return {std::min(registers[operand.index].alignment, ofOffset), registers[operand.index].isUniform};
    case Kind::Special: {
        const std::string &name = program.specials[operand.index];
        return {1, !name.starts_with("%tid") && !name.starts_with("%lane")};
    }
    case Kind::Integer:
    case Kind::Variable:
        return {ofOffset};
    default:
        return {1, operand.items.empty()};
    }
}

/// Each pass can only weaken the facts. Values mostly flow forward, so a few passes settle them.
std::vector<RegisterFacts> factsOf(const ptx::Program &program, const ptx::Function &function)
{
    constexpr int mostPasses = 4;
    std::vector<RegisterFacts> registers(function.registers.size());
    std::vector<RegisterFacts> before;
    for (int pass = 0; pass < mostPasses && std::exchange(before, registers) != registers; ++pass) {
        for (const ptx::Instruction &instruction : function.instructions) {
            if (!sim::writesFirstOperand(instruction)) {
                continue;
            }
            const RegisterFacts result = factsAfter(program, function, instruction, registers);
            sim::forEachRegister(instruction, [&](std::uint32_t reg, bool isWritten) {
                if (RegisterFacts &known = registers[reg]; isWritten) {
                    known = {std::min(known.alignment, result.alignment),
                             known.isUniform && result.isUniform};
                }
            });
        }
    }
    return registers;
}

} // namespace warpglass::estimate
