#include "core/analysis/races/InstructionTraits.h"

#include "core/analysis/ValueFlow.h"
#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/sim/decode/WaitLoops.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

using Nodes = std::vector<ValueFlow::Node>;

/// The registers that instructions consume, by what they do with them.
class Consumers
{
public:
    Consumers(const sim::Kernel &kernel, const ValueFlow &flow)
        : m_flow(flow)
    {
        for (std::uint32_t routine = 0; routine < kernel.routines.size(); ++routine) {
            const ptx::Function &function = functionOf(kernel, routine);
            for (const ptx::Instruction &instruction : function.instructions) {
                addInstruction(routine, instruction);
            }
            addLoopExits(routine, function);
        }
    }

    Nodes conditions;
    Nodes loopConditions;
    Nodes data;
    Nodes guesses;

private:
    void add(Nodes &nodes, std::uint32_t routine, const ptx::Operand &operand) const
    {
        appendTo(nodes, m_flow.registersIn(routine, operand));
    }

    void addInstruction(std::uint32_t routine, const ptx::Instruction &instruction)
    {
        if (instruction.guard) {
            add(conditions, routine, *instruction.guard);
        }
        if (instruction.opcode() == "setp" && !instruction.operands.empty()) {
            add(conditions, routine, instruction.operands[0]);
        }
        const ptx::Operand *address = addressIn(instruction);
        if (address == nullptr || m_flow.isPlace(routine, *address)) {
            return;
        }
        const auto inputs = std::span(instruction.operands).subspan(address - instruction.operands.data());
        for (const ptx::Operand &input : inputs) {
            add(data, routine, input);
        }
        if (hasModifier(instruction, "cas") && inputs.size() > 1) {
            add(guesses, routine, inputs[1]);
        }
    }

    void addLoopExits(std::uint32_t routine, const ptx::Function &function)
    {
        const ptx::ControlFlow flow = ptx::controlFlowOf(function);
        std::vector<std::size_t> lastLoopOf(flow.blocks.size(), flow.blocks.size());
        for (const std::uint32_t header : flow.order) {
            const auto loop =
                flow.blocks[header].lastOfLoop ? sim::loopAt(flow, header) : std::span<const std::uint32_t>();
            for (const std::uint32_t block : loop) {
                lastLoopOf[block] = header;
            }
            const auto isOutside = [&](std::uint32_t block) { return lastLoopOf[block] != header; };
            for (const std::uint32_t number : loop) {
                const ptx::BasicBlock &block = flow.blocks[number];
                if (std::ranges::any_of(block.successors, isOutside)
                    && function.instructions[block.end - 1].guard) {
                    add(loopConditions, routine, *function.instructions[block.end - 1].guard);
                }
            }
        }
    }

    const ValueFlow &m_flow;
};

InstructionTraits spelledTraitsOf(const ptx::Instruction &instruction, bool hasClusters)
{
    const std::string_view opcode = instruction.opcode();
    InstructionTraits traits;
    // A block that is in no cluster is a cluster by itself. Otherwise that scope passes for the device's. So
    // does an mbarrier's, whatever it names, since CUTLASS signals other blocks with the block's.
    traits.access.isBarrier = opcode == "mbarrier";
    const bool isNear =
        hasModifier(instruction, "cta") || (!hasClusters && hasModifier(instruction, "cluster"));
    traits.access.isForBlock = isNear && !(hasClusters && traits.access.isBarrier);
    traits.access.isReadOnly =
        opcode == "ldu" || opcode == "tex" || opcode == "tld4" || hasModifier(instruction, "nc");
    traits.access.isMatrix = isOneOf(opcode, {"wmma", "ldmatrix", "stmatrix", "wgmma"});
    traits.access.isCopy = opcode == "cp" && !hasModifier(instruction, "bulk");
    traits.access.isAsync = opcode == "wgmma" || hasModifier(instruction, "bulk");
    traits.access.isData = opcode == "mbarrier";
    traits.isWarpBarrier = opcode == "bar";
    traits.mayBePartialBarrier =
        (opcode.starts_with("bar") && instruction.operands.size() > 1) || opcode == "wgmma";
    traits.acquires = !hasModifier(instruction, "release");
    traits.releases = !hasModifier(instruction, "acquire");
    return traits;
}

/// Cooperative groups let one lane arrive at the barrier of a tile of several warps, with an atomic that
/// acquires and releases, and tell the other lanes by a shuffle. Such a shuffle has to count as their
/// meeting.
void markShuffledArrivals(const sim::Kernel &kernel, const ValueFlow &flow,
                          std::vector<InstructionTraits> &all)
{
    const auto operandOf = [&](std::uint32_t pc, std::size_t index) {
        return flow.registersIn(kernel.origins[pc].routine, instructionAt(kernel, pc).operands.at(index));
    };
    Nodes arrivals;
    for (std::uint32_t pc = 0; pc < all.size(); ++pc) {
        const ptx::Instruction &instruction = instructionAt(kernel, pc);
        if (instruction.opcode() == "atom" && hasModifier(instruction, "acq_rel")
            && all[pc].access.isForBlock) {
            appendTo(arrivals, operandOf(pc, 0));
        }
    }
    const ValueFlow::NodeSet told = flow.derivedFrom(std::move(arrivals));
    for (std::uint32_t pc = 0; pc < all.size(); ++pc) {
        all[pc].isWarpBarrier |=
            instructionAt(kernel, pc).opcode() == "shfl" && told.containsAny(operandOf(pc, 1));
    }
}

} // namespace

std::vector<InstructionTraits> traitsOf(const sim::Kernel &kernel, bool hasClusters)
{
    using enum ValueFlow::Comparisons;
    const ValueFlow flow(kernel);
    const Consumers consumers(kernel, flow);
    const ValueFlow::NodeSet tested = flow.sourcesOf(consumers.conditions, Followed);
    const ValueFlow::NodeSet polled = flow.sourcesOf(consumers.loopConditions, Followed);
    const ValueFlow::NodeSet data = flow.sourcesOf(consumers.data, NotFollowed);
    const ValueFlow::NodeSet guesses = flow.sourcesOf(consumers.guesses, NotFollowed);
    std::vector<InstructionTraits> all;
    all.reserve(kernel.ops.size());
    for (std::uint32_t pc = 0; pc < kernel.ops.size(); ++pc) {
        const ptx::Instruction &instruction = instructionAt(kernel, pc);
        AccessTraits &access = all.emplace_back(spelledTraitsOf(instruction, hasClusters)).access;
        if ((instruction.opcode() == "ld" || instruction.opcode() == "atom")
            && !instruction.operands.empty()) {
            const Nodes loaded = flow.registersIn(kernel.origins[pc].routine, instruction.operands[0]);
            access.isTested = tested.containsAny(loaded);
            access.isPolled = polled.containsAny(loaded);
            access.isData = data.containsAny(loaded);
            access.isGuess = guesses.containsAny(loaded);
        }
    }
    markShuffledArrivals(kernel, flow, all);
    return all;
}

} // namespace warpglass::analysis
