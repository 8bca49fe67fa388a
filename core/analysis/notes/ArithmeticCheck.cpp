#include "core/analysis/notes/ArithmeticCheck.h"

#include <algorithm>
#include <cmath>

namespace warpglass::analysis {
namespace {

bool dividesIntegers(const ptx::Instruction &instruction)
{
    return (instruction.opcode() == "div" || instruction.opcode() == "rem") && !instruction.guard
           && !hasModifier(instruction, "f32") && !hasModifier(instruction, "f64");
}

LaneMask lanesWithZero(const Context &context, const Op &op, const ptx::Operand &operand)
{
    return lanesWhere(context, op, operand, [&](ptx::DataType type, sim::Slot slot, unsigned lane) {
        return ptx::sizeOf(type) == 8 ? context.get<std::uint64_t>(slot, lane) == 0
                                      : context.row(slot)[lane] == 0;
    });
}

LaneMask lanesWithNan(const Context &context, const Op &op, const ptx::Operand &operand)
{
    return lanesWhere(context, op, operand, [&](ptx::DataType type, sim::Slot slot, unsigned lane) {
        return (type == ptx::DataType::F32 && std::isnan(context.get<float>(slot, lane)))
               || (type == ptx::DataType::F64 && std::isnan(context.get<double>(slot, lane)));
    });
}

/// What the call before an op was given, if it is a library's function.
std::vector<ptx::Operand> argumentsOfLibraryCall(const sim::Kernel &kernel, std::uint32_t pc)
{
    const std::vector<ptx::Instruction> &instructions = functionAt(kernel, pc).instructions;
    std::uint32_t at = kernel.origins[pc].instruction;
    const auto call = at > 0 ? sim::callPartsOf(instructions[--at]) : std::nullopt;
    if (!call || call->target->kind != ptx::Operand::Kind::Function) {
        return {};
    }
    const auto isUsers = [](const ptx::Instruction &instruction) { return instruction.line != LineId::None; };
    if (std::ranges::any_of(kernel.program->functions[call->target->index].instructions, isUsers)) {
        return {};
    }
    std::vector<ptx::Operand> arguments;
    for (; at > 0 && instructions[at - 1].spelling.starts_with("st.param"); --at) {
        arguments.push_back(instructions[at - 1].operands[1]);
    }
    return arguments;
}

/// Of the lanes with a NaN, those that computed it from floats that were none. A NaN in the input, in a
/// constant, in a half or in another lane was there before.
LaneMask lanesThatMadeNan(const Context &context, const Op &op, LaneMask lanes)
{
    const std::uint32_t pc = context.pcOf(op);
    const ptx::Instruction &instruction = instructionAt(*context.kernel, pc);
    const std::string_view opcode = instruction.opcode();
    std::vector<ptx::Operand> sources;
    if (opcode == "ld") {
        sources = argumentsOfLibraryCall(*context.kernel, pc);
    } else if (opcode != "mov" && opcode != "selp" && !opcode.ends_with("mma")) {
        sources.assign(instruction.operands.begin() + 1, instruction.operands.end());
    }
    for (const ptx::Operand &source : sources) {
        const auto isNoFloat = [](ptx::DataType type, sim::Slot, unsigned) {
            return type != ptx::DataType::F32 && type != ptx::DataType::F64;
        };
        lanes &= ~(lanesWithNan(context, op, source) | lanesWhere(context, op, source, isNoFloat));
    }
    return sources.empty() ? 0 : lanes;
}

} // namespace

LaneMask lanesThatGotNan(const Context &context, const Op &op)
{
    return lanesWithNan(context, op, instructionAt(*context.kernel, context.pcOf(op)).operands.front());
}

void ArithmeticCheck::launchStarted(const sim::LaunchState &launch)
{
    m_divisions = &markOps(m_divisionsOfKernels, launch.kernel(), dividesIntegers);
}

bool ArithmeticCheck::needsInstruction(const Context &context, const Op &op)
{
    return (*m_divisions)[context.pcOf(op)];
}

void ArithmeticCheck::executing(const Context &context, const Op &op)
{
    if (!needsInstruction(context, op)) {
        return;
    }
    const LaneMask lanes =
        lanesWithZero(context, op, instructionAt(*context.kernel, context.pcOf(op)).operands[2]);
    m_findings.addNote(FindingKind::DivisionByZero, context, op, lanes, "divided an integer by zero.",
                       "A GPU does not stop for that, but goes on with a meaningless number.");
}

/// Only the user's own lines are looked at: library code makes NaNs that it then throws away.
void ArithmeticCheck::computedFloats(const Context &context, const Op &op)
{
    if (m_hasSeenNan || context.kernel->origins[context.pcOf(op)].line == LineId::None) {
        return;
    }
    const LaneMask holding = lanesThatGotNan(context, op);
    const LaneMask lanes = holding != 0 ? lanesThatMadeNan(context, op, holding) : 0;
    if (lanes != 0) {
        m_hasSeenNan = true;
        m_findings.addNote(FindingKind::NotANumber, context, op, laneBit(firstLane(lanes)),
                           "made the first NaN (not a number) here.",
                           "That comes from 0 / 0, infinity - infinity, 0 * infinity, or the root or "
                           "logarithm of a negative number, and spreads to all that uses it.");
    }
}

} // namespace warpglass::analysis
