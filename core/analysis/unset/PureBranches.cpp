#include "core/analysis/unset/PureBranches.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

constexpr std::size_t maxBlocks = 256;

/// Stores and calls aside, these are seen by other threads or end this one.
bool hasEffect(std::string_view opcode)
{
    static const std::set<std::string_view> opcodes{
        "atom",  "bar",      "barrier",  "brkpt",    "brx",    "cp",  "elect",     "exit",
        "fence", "ldmatrix", "match",    "mbarrier", "membar", "mma", "movmatrix", "red",
        "redux", "shfl",     "stmatrix", "trap",     "vote",   "wmma"};
    return opcodes.contains(opcode);
}

} // namespace

const PureBranch *PureBranches::at(InstructionSite branch)
{
    if (!m_selections.contains(branch)) {
        m_selections[branch] = find(branch);
    }
    const std::optional<PureBranch> &pureBranch = m_selections[branch];
    return pureBranch ? &*pureBranch : nullptr;
}

/// Always takes the earliest of the blocks that the arms have come to, until only one is left.
std::optional<PureBranch> PureBranches::find(InstructionSite branch)
{
    const ptx::Function &function = functionOf(m_kernel, branch.routine);
    if (function.instructions[branch.instruction].opcode() != "bra") {
        return std::nullopt;
    }
    if (!m_flows.contains(branch.routine)) {
        m_flows[branch.routine] = ptx::controlFlowOf(function);
    }
    const ptx::ControlFlow &flow = m_flows[branch.routine];
    const auto placeOf = [&](std::uint32_t block) {
        return std::ranges::find(flow.order, block) - flow.order.begin();
    };
    PureBranch pureBranch;
    std::set<std::ptrdiff_t> reached;
    std::ptrdiff_t place = placeOf(flow.blockOf[branch.instruction]);
    for (std::size_t count = 0; count < maxBlocks; ++count) {
        const std::vector<std::uint32_t> &successors = flow.blocks[flow.order[place]].successors;
        std::ranges::transform(successors, std::inserter(reached, reached.end()), placeOf);
        if (successors.empty() || *reached.begin() <= place) {
            return std::nullopt; // An arm returns, or goes round a loop.
        }
        place = reached.extract(reached.begin()).value();
        const ptx::BasicBlock &block = flow.blocks[flow.order[place]];
        if (reached.empty()) {
            pureBranch.join = {branch.routine, block.begin};
            return block.begin < block.end ? std::optional(std::move(pureBranch)) : std::nullopt;
        }
        if (!addBlock(branch.routine, block, pureBranch)) {
            return std::nullopt;
        }
    }
    return std::nullopt;
}

bool PureBranches::addBlock(std::uint32_t routine, const ptx::BasicBlock &block, PureBranch &pureBranch)
{
    const ptx::Function &function = functionOf(m_kernel, routine);
    for (std::uint32_t at = block.begin; at < block.end; ++at) {
        const ptx::Instruction &instruction = function.instructions[at];
        if (instruction.opcode() == "ret" || !onlyComputes(function, instruction)) {
            return false;
        }
        const ShadowInstruction step = shadowInstructionAt(m_kernel, {routine, at});
        std::ranges::copy(step.targets, std::back_inserter(pureBranch.targets));
        if (instruction.opcode() == "st" && isStackAddress(function, instruction.operands[0])) {
            pureBranch.stackPlaces.push_back(
                {step.addresses[0], instruction.operands[0].value, step.storedBytes});
        }
    }
    return true;
}

bool PureBranches::onlyComputes(const ptx::Function &function, const ptx::Instruction &instruction)
{
    if (const auto call = sim::callPartsOf(instruction)) {
        return call->target->kind == ptx::Operand::Kind::Function && onlyComputes(call->target->index);
    }
    if (instruction.opcode() == "st") {
        const ptx::Operand &place = instruction.operands[0];
        return isParameter(*m_kernel.program, place) || isStackAddress(function, place);
    }
    return !hasEffect(instruction.opcode());
}

/// A function that calls itself does not.
bool PureBranches::onlyComputes(std::uint32_t function)
{
    if (m_onlyComputes.try_emplace(function, false).second) {
        const ptx::Function &code = m_kernel.program->functions[function];
        const auto isHarmless = [&](const ptx::Instruction &instruction) {
            return onlyComputes(code, instruction);
        };
        m_onlyComputes[function] = code.defined && std::ranges::all_of(code.instructions, isHarmless);
    }
    return m_onlyComputes[function];
}

} // namespace warpglass::analysis
