#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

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
