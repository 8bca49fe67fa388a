#include "core/analysis/barriers/BarrierBypasses.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/ptx/ControlFlow.h"
#include "core/sim/run/CallStack.h"

#include <algorithm>
#include <set>

namespace warpglass::analysis {
namespace {

/// A block's chance of coming to a meeting place.
enum class Reachability : std::uint8_t { Never, InLaterRound, InThisRound };

bool isMeeting(const ptx::Instruction &instruction)
{
    return isOneOf(instruction.opcode(), {"bar", "barrier", "shfl", "vote", "match", "redux"});
}

bool isWork(const ptx::Instruction &instruction)
{
    return isMeeting(instruction) || isOneOf(instruction.opcode(), {"atom", "red", "call"})
           || (instruction.opcode() == "st" && !hasModifier(instruction, "param"));
}

/// The ways through one routine.
class RoutinePaths
{
public:
    explicit RoutinePaths(const ptx::Function &function)
        : m_function(function)
        , m_flow(ptx::controlFlowOf(function))
        , m_places(m_flow.blocks.size())
    {
        for (std::size_t place = 0; place < m_flow.order.size(); ++place) {
            m_places[m_flow.order[place]] = place;
        }
    }

    /// Whether the routine has work to do after an instruction.
    bool hasWorkAfter(std::uint32_t instruction, bool callerHasWork) const
    {
        const std::uint32_t block = m_flow.blockOf[instruction];
        const auto &instructions = m_function.instructions;
        const std::vector<bool> working = leadingToWork(instruction, callerHasWork);
        return callerHasWork
               || std::any_of(&instructions[instruction] + 1, instructions.data() + m_flow.blocks[block].end,
                              isWork)
               || std::ranges::any_of(m_flow.blocks[block].successors,
                                      [&](std::uint32_t next) { return working[next]; });
    }

    /// The branches, each with whether it is taken.
    std::vector<std::pair<std::uint32_t, bool>> turnsAround(std::uint32_t meeting, bool callerHasWork) const
    {
        const std::uint32_t home = m_flow.blockOf[meeting];
        const std::vector<Reachability> reachability = reachabilityOf(home);
        const std::vector<bool> working = leadingToWork(meeting, callerHasWork);
        std::vector<std::pair<std::uint32_t, bool>> turns;
        for (const std::uint32_t block : m_flow.order) {
            if (reachability[block] == Reachability::Never || m_flow.blocks[block].successors.size() != 2) {
                continue;
            }
            const std::uint32_t last = m_flow.blocks[block].end - 1;
            const Reachability before = block == home ? Reachability::InLaterRound : reachability[block];
            const bool leadsBack =
                std::ranges::any_of(m_flow.blocks[block].successors, [&](std::uint32_t next) {
                    return reachability[next] != Reachability::Never;
                });
            for (const std::uint32_t next : m_flow.blocks[block].successors) {
                if (m_function.instructions[last].opcode() == "bra" && leadsBack
                    && reachability[next] < before && working[next]) {
                    turns.emplace_back(last, next != block + 1);
                }
            }
        }
        return turns;
    }

private:
    /// Marks all that is reached from the marked blocks, along the edges that `mayPass(from, to)` allows.
    template <class Filter>
    void flood(std::vector<bool> &marked, std::vector<std::uint32_t> ptx::BasicBlock::*neighbours,
               const Filter &mayPass) const
    {
        auto pending = filtered(m_flow.order, [&](std::uint32_t block) { return marked[block]; });
        while (!pending.empty()) {
            const std::uint32_t block = pending.back();
            pending.pop_back();
            for (const std::uint32_t next : m_flow.blocks[block].*neighbours) {
                if (!marked[next] && mayPass(block, next)) {
                    marked[next] = true;
                    pending.push_back(next);
                }
            }
        }
    }

    static bool always(std::uint32_t /*from*/, std::uint32_t /*to*/) { return true; }

    std::vector<Reachability> reachabilityOf(std::uint32_t home) const
    {
        std::vector<bool> reaching(m_flow.blocks.size());
        reaching[home] = true;
        // A jump back to the head of a loop that holds the meeting place begins another round.
        flood(reaching, &ptx::BasicBlock::predecessors, [&](std::uint32_t head, std::uint32_t jumper) {
            const std::size_t end = m_places[m_flow.blocks[head].lastOfLoop.value_or(jumper)];
            return m_places[jumper] < m_places[head] || m_places[home] < m_places[head]
                   || m_places[home] > end;
        });
        std::vector<bool> everReaching = reaching;
        flood(everReaching, &ptx::BasicBlock::predecessors, always);
        std::vector<Reachability> reachability(m_flow.blocks.size());
        for (std::size_t block = 0; block < reachability.size(); ++block) {
            reachability[block] =
                static_cast<Reachability>((reaching[block] ? 1 : 0) + (everReaching[block] ? 1 : 0));
        }
        return reachability;
    }

    /// Work counts if it comes after the meeting place, in the flow or in the text. What a thread does on
    /// its way to an earlier `return` does not.
    std::vector<bool> leadingToWork(std::uint32_t meeting, bool callerHasWork) const
    {
        const std::uint32_t home = m_flow.blockOf[meeting];
        std::vector<bool> following(m_flow.blocks.size());
        for (const std::uint32_t next : m_flow.blocks[home].successors) {
            following[next] = true;
        }
        flood(following, &ptx::BasicBlock::successors, always);
        std::vector<bool> working(m_flow.blocks.size());
        for (std::uint32_t index = 0; index < m_function.instructions.size(); ++index) {
            const ptx::Instruction &instruction = m_function.instructions[index];
            const std::uint32_t block = m_flow.blockOf[index];
            if ((following[block] || block > home)
                && (isWork(instruction) || (callerHasWork && instruction.opcode() == "ret"))) {
                working[block] = true;
            }
        }
        flood(working, &ptx::BasicBlock::predecessors, always);
        return working;
    }

    const ptx::Function &m_function;
    ptx::ControlFlow m_flow;
    std::vector<std::size_t> m_places; ///< Of each block in the flow's order.
};

struct SyncPoint
{
    std::uint32_t instruction = 0;
    std::vector<std::uint32_t> callees;
};

/// By routine. Callees come before their callers, so a call is judged after what it leads to.
std::vector<std::vector<SyncPoint>> meetingPlacesOf(const sim::Kernel &kernel)
{
    std::vector<std::vector<SyncPoint>> places(kernel.routines.size());
    for (std::uint32_t pc = 0; pc < kernel.ops.size(); ++pc) {
        const Op &op = kernel.ops[pc];
        const InstructionSite site = InstructionSite::at(kernel, pc);
        if (op.run == sim::announceInstruction && isMeeting(instructionAt(kernel, pc))) {
            places[site.routine].push_back({site.instruction});
        } else if (op.run == sim::callRoutine) {
            const std::vector<std::uint32_t> &callees = kernel.callSites[op.table].callees;
            if (std::ranges::any_of(callees, [&](std::uint32_t callee) { return !places[callee].empty(); })) {
                places[site.routine].push_back({site.instruction, callees});
            }
        }
    }
    return places;
}

} // namespace

BarrierBypasses::BarrierBypasses(const sim::Kernel &kernel)
{
    const std::vector<std::vector<SyncPoint>> places = meetingPlacesOf(kernel);
    std::set<std::uint32_t> calledBeforeWork;
    for (auto routine = static_cast<std::uint32_t>(places.size()); routine-- > 0;) {
        if (places[routine].empty()) {
            continue;
        }
        const RoutinePaths paths(functionOf(kernel, routine));
        const bool callerHasWork = calledBeforeWork.contains(routine);
        for (const SyncPoint &place : places[routine]) {
            for (const auto &[branch, isTaken] : paths.turnsAround(place.instruction, callerHasWork)) {
                const auto turn = turns.try_emplace({{routine, branch}, isTaken}, turns.size()).first;
                around[{routine, place.instruction}].push_back(turn->second);
            }
            if (!place.callees.empty() && paths.hasWorkAfter(place.instruction, callerHasWork)) {
                calledBeforeWork.insert(place.callees.begin(), place.callees.end());
            }
        }
    }
}

} // namespace warpglass::analysis
