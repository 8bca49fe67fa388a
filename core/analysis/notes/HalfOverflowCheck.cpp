#include "core/analysis/notes/HalfOverflowCheck.h"

#include "core/base/SmallFloat.h"

#include <cmath>
#include <cstring>

namespace warpglass::analysis {
namespace {

using ptx::DataType;

/// A result's type is the first that an instruction names.
bool makesHalves(const ptx::Instruction &instruction)
{
    static const std::set<std::string_view> opcodes{"add", "atom", "cvt", "ex2", "fma",
                                                    "mma", "mul",  "red", "sub", "wmma"};
    const std::vector<DataType> types = typesOf(instruction);
    return opcodes.contains(instruction.opcode()) && !types.empty()
           && (types[0] == DataType::F16 || types[0] == DataType::F16x2) && !hasModifier(instruction, "load")
           && !hasModifier(instruction, "store");
}

double halfIn(std::uint32_t word, unsigned place)
{
    return SmallFloat::half().decode(static_cast<std::uint16_t>(word >> 16 * place));
}

/// The active lanes in which an operand has an infinite value. Registers that are no floats hold halves.
LaneMask lanesWithInfinity(const Context &context, const Op &op, const ptx::Operand &operand)
{
    return lanesWhere(context, op, operand, [&](DataType type, sim::Slot slot, unsigned lane) {
        if (type == DataType::F32 || type == DataType::F64) {
            return std::isinf(type == DataType::F32 ? context.get<float>(slot, lane)
                                                    : context.get<double>(slot, lane));
        }
        const std::uint32_t word = context.row(slot)[lane];
        return std::isinf(halfIn(word, 0)) || (ptx::sizeOf(type) == 4 && std::isinf(halfIn(word, 1)));
    });
}

} // namespace

void HalfOverflowCheck::launchStarted(const sim::LaunchState &launch)
{
    m_makesHalves = &markOps(m_makesHalvesOfKernels, launch.kernel(), makesHalves);
}

void HalfOverflowCheck::computedFloats(const Context &context, const Op &op)
{
    const ptx::Instruction &instruction = instructionAt(*context.kernel, context.pcOf(op));
    if (!(*m_makesHalves)[context.pcOf(op)] || addressIn(instruction) != nullptr) {
        return;
    }
    LaneMask lanes = lanesWithInfinity(context, op, instruction.operands[0]);
    const bool convertsInteger = instruction.opcode() == "cvt" && ptx::isInteger(typesOf(instruction).back());
    for (std::size_t source = 1; lanes != 0 && !convertsInteger && source < instruction.operands.size();
         ++source) {
        const LaneMask infinite = lanesWithInfinity(context, op, instruction.operands[source]);
        // A matrix product takes its operands from all lanes.
        lanes &= infinite != 0 && instruction.opcode().ends_with("mma") ? 0 : ~infinite;
    }
    report(context, op, lanes);
}

/// An atomic's sum never comes back to a register, so it is worked out here, lane after lane.
void HalfOverflowCheck::accessing(const Context &context, const Op &op, const MemoryAccess &access)
{
    if (access.kind != AccessKind::Atomic || !(*m_makesHalves)[context.pcOf(op)]
        || access.region.data == nullptr) {
        return;
    }
    const ptx::Instruction &instruction = instructionAt(*context.kernel, context.pcOf(op));
    if (!hasModifier(instruction, "add") || access.bytes > 4) {
        return;
    }
    const SmallFloat half = SmallFloat::half();
    std::map<std::uint64_t, std::uint16_t> sums;
    const auto overflows = [&](DataType /*type*/, sim::Slot slot, unsigned lane) {
        bool isFound = false;
        for (unsigned place = 0; (access.lanes & laneBit(lane)) != 0 && place < access.bytes / 2U; ++place) {
            const std::uint64_t offset = access.offsetOf(lane) + 2 * place;
            const auto [sum, isNew] = sums.try_emplace(offset);
            if (isNew) {
                std::memcpy(&sum->second, access.region.data + offset, sizeof sum->second);
            }
            const double exact = half.decode(sum->second) + halfIn(context.row(slot)[lane], place);
            sum->second = half.encode(exact);
            isFound = isFound || (std::isfinite(exact) && std::isinf(half.decode(sum->second)));
        }
        return isFound;
    };
    report(context, op, lanesWhere(context, op, instruction.operands.back(), overflows));
}

void HalfOverflowCheck::report(const Context &context, const Op &op, LaneMask lanes)
{
    m_findings.addNote(
        FindingKind::Overflow, context, op, lanes, "made a half that overflowed to infinity.",
        "The largest half is 65,504. Keep sums and products in a `float`, or scale the values down.");
}

} // namespace warpglass::analysis
