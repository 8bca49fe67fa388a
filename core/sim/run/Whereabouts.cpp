#include "core/sim/run/Whereabouts.h"

#include "core/base/Wording.h"
#include "core/sim/decode/Syntax.h"
#include "core/sim/decode/WaitLoops.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass::sim {
namespace {

/// Threads that run or poll have Wait::Turn.
struct Party
{
    RunningThreads threads;
    Wait wait = Wait::Nothing;
    bool comparesNan = false; ///< In the loop that its first thread is in.
};

bool holdsNan(const Block &block, LaneOfBlock thread, Slot slot, ptx::Type type)
{
    const Row *rows = &block.registers[block.warps[thread.warp].firstRow + rowNumber(slot)];
    if (type == ptx::Type::F64) {
        return std::isnan(
            std::bit_cast<double>(rows[0][thread.lane] | std::uint64_t{rows[1][thread.lane]} << 32));
    }
    return type == ptx::Type::F32 && std::isnan(std::bit_cast<float>(rows[0][thread.lane]));
}

/// The basic blocks of the innermost loop around an instruction. Empty if there is none.
std::span<const std::uint32_t> loopAround(const ptx::ControlFlow &flow, std::uint32_t instruction)
{
    std::span<const std::uint32_t> innermost;
    for (const std::uint32_t header : flow.order) {
        if (flow.blocks[header].lastOfLoop
            && std::ranges::count(loopAt(flow, header), flow.blockOf[instruction]) != 0) {
            innermost = loopAt(flow, header);
        }
    }
    return innermost;
}

/// Only literal code still has the operands.
bool loopComparesNan(const Kernel &kernel, const Block &block, LaneOfBlock thread, std::uint32_t pc)
{
    const ptx::Function &function = functionAt(kernel, pc);
    const ptx::ControlFlow flow = ptx::controlFlowOf(function);
    const Routine &routine = kernel.routines[kernel.origins[pc].routine];
    bool isFound = false;
    const auto lookAt = [&](std::uint32_t reg, bool /*isWritten*/) {
        const std::optional<Slot> slot = routine.registers[reg];
        isFound = isFound || (slot && holdsNan(block, thread, *slot, function.registers[reg].type));
    };
    for (const std::uint32_t number : loopAround(flow, kernel.origins[pc].instruction)) {
        for (std::uint32_t at = flow.blocks[number].begin; at < flow.blocks[number].end; ++at) {
            if (function.instructions[at].opcode() == "setp") {
                forEachRegister(function.instructions[at], lookAt);
            }
        }
    }
    return isFound;
}

bool comparesNan(const Kernel &kernel, const Block &block, LaneOfBlock thread, std::uint32_t pc)
{
    return kernel.isLiteral
           && std::ranges::any_of(callStack(kernel, block, thread, pc), [&](const Activation &call) {
                  return loopComparesNan(kernel, block, thread, call.pc);
              });
}

/// Lanes that have only their end before them are left out.
std::vector<Group> groupsOf(const Kernel &kernel, const Block &block, const Warp &warp)
{
    std::vector<Group> groups(warp.waiting.all().begin(), warp.waiting.all().end());
    const bool held = (block.runnableWarps & laneBit(warp.index)) == 0; // It stands just after its barrier.
    for (const Group &group : warp.ready.all()) {
        if (held) {
            groups.push_back({group.pc - 1, group.lanes, Wait::Barrier});
        } else if (kernel.ops[group.pc].run != finishLanes) {
            const bool isNext = &group == &warp.ready.all().back();
            groups.push_back({group.pc, group.lanes, isNext ? Wait::Turn : Wait::Nothing});
        }
    }
    std::ranges::sort(groups, {}, [](const Group &group) { return firstLane(group.lanes); });
    return groups;
}

/// In the order of each party's first thread. `behind` is for lanes that are ready, but not their warp's
/// next.
std::vector<Party> partiesOf(const Launch &launch, std::vector<const Block *> &blocks, Wait behind)
{
    std::ranges::sort(blocks, {}, &Block::number);
    std::vector<Party> parties;
    for (const Block *block : blocks) {
        for (const Warp &warp : block->warps) {
            for (const Group &group : groupsOf(launch.kernel(), *block, warp)) {
                const unsigned lane = firstLane(group.lanes);
                const int line = userLine(launch.kernel(), *block, {warp.index, lane}, group.pc);
                const Wait wait = group.wait == Wait::Nothing ? behind : group.wait;
                auto party = std::ranges::find_if(parties, [&](const Party &known) {
                    return known.threads.line == line && known.wait == wait;
                });
                if (party == parties.end()) {
                    const Index3 thread = threadAt(launch.call().shape.block, warp.index, lane);
                    party = parties.insert(party, {{line, 0, block->index, thread}, wait});
                    party->comparesNan = comparesNan(launch.kernel(), *block, {warp.index, lane}, group.pc);
                }
                party->threads.count += std::popcount(group.lanes);
            }
        }
    }
    return parties;
}

std::string sentenceOf(const Party &party)
{
    const RunningThreads &threads = party.threads;
    const std::string others = threads.count == 1
                                   ? "waits"
                                   : fmt::format("and {} wait", countText(threads.count - 1, "more thread"));
    const std::string line = threads.line != 0 ? fmt::format(" at line {}", threads.line) : "";
    std::string_view reason = "for a change in memory that nobody makes";
    if (party.wait != Wait::Turn) {
        reason = party.wait == Wait::Barrier ? "for other threads to reach a barrier"
                                             : "for other lanes of the warp";
    }
    return fmt::format("Thread {} of block {} {}{} {}.", toText(threads.thread), toText(threads.block),
                       others, line, reason);
}

std::string hintFor(const Launch &launch, const std::vector<Party> &parties, std::size_t blocks)
{
    const auto anyWaits = [&](Wait wait) {
        return std::ranges::find(parties, wait, &Party::wait) != parties.end();
    };
    const Party &first = parties.front();
    if (first.wait == Wait::Turn && first.comparesNan) {
        return "The loop compares floats, one of which is a NaN, and a NaN is not equal even to itself. "
               "Compare "
               "the bits, as integers.";
    }
    if (first.wait == Wait::Turn && launch.kernel().plainWaitLines.contains(first.threads.line)) {
        return "Nothing in the loop changes its condition. If another thread is meant to, the flag must be "
               "`volatile` or atomic, or the compiler may read it only once.";
    }
    if (blocks >= launch.residentLimit() && launch.call().shape.grid.volume() > blocks) {
        return fmt::format("Only {} fit on the device at once, and the others start when one ends. Do they "
                           "wait for one of those, or for a lock that is never released?",
                           countText(launch.residentLimit(), "block"));
    }
    if (anyWaits(Wait::Turn)) {
        return "Is a lock never released, or a flag never set?";
    }
    return anyWaits(Wait::Lanes) ? "Does the mask name lanes that never make this call?"
                                 : "Do all threads reach the same barriers?";
}

} // namespace

std::vector<RunningThreads> runningThreads(const Launch &launch, std::vector<const Block *> blocks)
{
    std::vector<Party> parties = partiesOf(launch, blocks, Wait::Lanes);
    std::ranges::stable_sort(parties, std::greater(), [](const Party &party) {
        return std::pair(party.wait == Wait::Turn, party.threads.count);
    });
    std::vector<RunningThreads> running;
    for (const Party &party : parties) {
        const auto sameLine = std::ranges::find(running, party.threads.line, &RunningThreads::line);
        if (sameLine == running.end()) {
            running.push_back(party.threads);
        } else {
            sameLine->count += party.threads.count;
        }
    }
    return running;
}

Finding deadlockOf(const Launch &launch, std::vector<const Block *> blocks)
{
    constexpr std::size_t mostNamed = 4;
    std::vector<Party> parties = partiesOf(launch, blocks, Wait::Turn);
    std::ranges::stable_sort(parties, {}, &Party::wait); // Those at a barrier are the least likely cause.
    const RunningThreads &first = parties.front().threads;
    Finding finding{.kind = FindingKind::Deadlock,
                    .block = first.block,
                    .thread = first.thread,
                    .count = 0,
                    .message = "The kernel can never finish."};
    for (std::size_t index = 0; index < parties.size(); ++index) {
        finding.count += parties[index].threads.count;
        if (index < mostNamed) {
            finding.message += ' ' + sentenceOf(parties[index]);
        }
    }
    finding.message += fmt::format(" {}", hintFor(launch, parties, blocks.size()));
    if (first.line != 0) {
        finding.line = first.line;
    }
    if (parties.size() > 1 && parties[1].threads.line != 0) {
        finding.otherLine = parties[1].threads.line;
    }
    return finding;
}

} // namespace warpglass::sim
