#pragma once

#include "core/analysis/Places.h"

#include <map>

namespace warpglass::analysis {

/// For each kernel so far, by pc: whether the instruction is one that a check looks at.
using MarkedOps = std::map<const sim::Kernel *, std::vector<bool>>;

inline const std::vector<bool> &markOps(MarkedOps &known, const sim::Kernel &kernel,
                                        bool (*isWanted)(const ptx::Instruction &))
{
    std::vector<bool> &marks = known[&kernel];
    for (auto pc = static_cast<std::uint32_t>(marks.size()); pc < kernel.ops.size(); ++pc) {
        marks.push_back(isWanted(instructionAt(kernel, pc)));
    }
    return marks;
}

/// In literal code, the active lanes for which `holds(type, slot, lane)` for some register in an operand.
template <class Test>
LaneMask lanesWhere(const Context &context, const Op &op, const ptx::Operand &operand, const Test &holds)
{
    const std::uint32_t pc = context.pcOf(op);
    const sim::Routine &routine = context.kernel->routines[context.kernel->origins[pc].routine];
    LaneMask lanes = 0;
    sim::forEachTerm(operand, [&](const ptx::Operand &term) {
        if (term.kind != ptx::Operand::Kind::Register || !routine.registers[term.index]) {
            return;
        }
        const ptx::DataType type = functionAt(*context.kernel, pc).registers[term.index].type;
        for (const unsigned lane : LanesOf(context.active)) {
            lanes |= holds(type, *routine.registers[term.index], lane) ? laneBit(lane) : 0;
        }
    });
    return lanes;
}

} // namespace warpglass::analysis
