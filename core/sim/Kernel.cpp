#include "core/sim/Kernel.h"

namespace warpglass::sim {

const ptx::Function &functionOf(const Kernel &kernel, std::uint32_t routine)
{
    return kernel.program->functions[kernel.routines[routine].function];
}

const ptx::Function &functionAt(const Kernel &kernel, std::uint32_t pc)
{
    return functionOf(kernel, kernel.origins[pc].routine);
}

const ptx::Instruction &instructionAt(const Kernel &kernel, std::uint32_t pc)
{
    static const ptx::Instruction none;
    const std::vector<ptx::Instruction> &instructions = functionAt(kernel, pc).instructions;
    const std::uint32_t index = kernel.origins[pc].instruction;
    return index < instructions.size() ? instructions[index] : none;
}

} // namespace warpglass::sim
