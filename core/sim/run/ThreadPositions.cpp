#include "core/sim/run/ThreadPositions.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/sim/decode/Syntax.h"
#include "core/sim/decode/WaitLoops.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/Mbarrier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace warpglass::sim {
namespace {

/// Threads that run or poll have WaitReason::Turn.
struct ThreadGroup
{
    RunningThreads threads;
    LineId line = LineId::None;
    WaitReason wait = WaitReason::Nothing;
    bool comparesNan = false; ///< In the loop that its first thread is in.
};

bool holdsNan(const Block &block, ThreadId thread, Slot slot, ptx::DataType type)
{
    const Row *rows = &block.registers[block.warps[thread.warp()].firstRow + rowNumber(slot)];
    if (type == ptx::DataType::F64) {
        return std::isnan(
            std::bit_cast<double>(rows[0][thread.lane()] | std::uint64_t{rows[1][thread.lane()]} << 32));
    }
    return type == ptx::DataType::F32 && std::isnan(std::bit_cast<float>(rows[0][thread.lane()]));
}

/// The innermost loop around an instruction. Empty if there is none.
std::vector<const ptx::Instruction *> loopAround(const ptx::Function &function, std::uint32_t instruction)
{
    const ptx::ControlFlow flow = ptx::controlFlowOf(function);
    for (const std::uint32_t header : flow.order | std::views::reverse) {
        if (flow.blocks[header].lastOfLoop
            && std::ranges::count(loopAt(flow, header), flow.blockOf[instruction]) != 0) {
            return instructionsOfLoop(function, flow, header);
        }
    }
    return {};
}

/// Only literal code still has the operands.
bool loopComparesNan(const Kernel &kernel, const Block &block, ThreadId thread, std::uint32_t pc)
{
    const ptx::Function &function = functionAt(kernel, pc);
    const Routine &routine = kernel.routines[kernel.origins[pc].routine];
    bool isFound = false;
    const auto lookAt = [&](std::uint32_t reg, bool /*isWritten*/) {
        const std::optional<Slot> slot = routine.registers[reg];
        isFound = isFound || (slot && holdsNan(block, thread, *slot, function.registers[reg].type));
    };
    for (const ptx::Instruction *instruction : loopAround(function, kernel.origins[pc].instruction)) {
        if (instruction->opcode() == "setp") {
            forEachRegister(*instruction, lookAt);
        }
    }
    return isFound;
}

bool comparesNan(const Kernel &kernel, const Block &block, ThreadId thread, std::uint32_t pc)
{
    return kernel.isLiteral
           && std::ranges::any_of(callStack(kernel, block, thread, pc), [&](const Activation &call) {
                  return loopComparesNan(kernel, block, thread, call.pc);
              });
}

/// Lanes that have only their end before them are left out.
std::vector<LaneGroup> groupsOf(const Kernel &kernel, const Block &block, const Warp &warp)
{
    std::vector<LaneGroup> groups(warp.waiting.all().begin(), warp.waiting.all().end());
    const bool held = (block.runnableWarps & laneBit(warp.index)) == 0; // It stands just after its barrier.
    for (const LaneGroup &group : warp.ready.all()) {
        if (held) {
            groups.push_back({group.pc - 1, group.lanes, WaitReason::Barrier});
        } else if (kernel.ops[group.pc].run != finishLanes) {
            const bool isNext = &group == &warp.ready.all().back();
            groups.push_back({group.pc, group.lanes, isNext ? WaitReason::Turn : WaitReason::Nothing});
        }
    }
    std::ranges::sort(groups, {}, [](const LaneGroup &group) { return firstLane(group.lanes); });
    return groups;
}

/// In the order of each group's first thread. `behind` is for lanes that are ready, but not their warp's
/// next.
std::vector<ThreadGroup> threadGroupsOf(const LaunchState &launch, std::vector<const Block *> &blocks,
                                        WaitReason behind)
{
    std::ranges::sort(blocks, {}, &Block::number);
    std::vector<ThreadGroup> threadGroups;
    for (const Block *block : blocks) {
        for (const Warp &warp : block->warps) {
            for (const LaneGroup &group : groupsOf(launch.kernel(), *block, warp)) {
                const ThreadId thread = threadOf(*block, warp.index, firstLane(group.lanes));
                const LineId line = userLine(launch.kernel(), *block, thread, group.pc);
                const WaitReason wait = group.wait == WaitReason::Nothing ? behind : group.wait;
                auto threadGroup = std::ranges::find_if(threadGroups, [&](const ThreadGroup &known) {
                    return known.line == line && known.wait == wait;
                });
                if (threadGroup == threadGroups.end()) {
                    const RunningThreads threads{launch.kernel().program->locationOf(line), 0,
                                                 coordinatesOf(thread, launch.call().shape),
                                                 launch.call().id};
                    threadGroup = threadGroups.insert(
                        threadGroup,
                        {threads, line, wait, comparesNan(launch.kernel(), *block, thread, group.pc)});
                }
                threadGroup->threads.count += std::popcount(group.lanes);
            }
        }
    }
    return threadGroups;
}

std::string sentenceOf(const ThreadGroup &threadGroup, const ptx::Program &program)
{
    const RunningThreads &threads = threadGroup.threads;
    const std::string others = threads.count == 1
                                   ? "waits"
                                   : fmt::format("and {} wait", countText(threads.count - 1, "more thread"));
    const std::string line = threads.location ? " at " + program.lineText(threadGroup.line) : "";
    std::string_view reason = "for a change in memory that nobody makes";
    if (threadGroup.wait != WaitReason::Turn) {
        reason = threadGroup.wait == WaitReason::Barrier ? "for other threads to reach a barrier"
                                                         : "for other lanes of the warp";
    }
    return fmt::format("{} {}{} {}.", capitalised(toText(threads.first)), others, line, reason);
}

/// About the first mbarrier that has all its arrivals, and the wrong number of bytes.
std::optional<std::string> transactionHint(const LaunchState &launch,
                                           const std::vector<const Block *> &blocks)
{
    for (const Block *block : blocks) {
        for (const TransactionCount &count : block->transactions) {
            const std::uint32_t barrier = count.barrier;
            if (mbarrierAt(*block, barrier).lacksOnlyBytes()) {
                return fmt::format(
                    "The barrier in {} of block {} expects {} in this phase, but its copies bring {}. The "
                    "count is in bytes, and covers each copy's whole box, also what lies outside the tensor.",
                    launch.kernel().sharedVariables[address::sharedVariableOf(barrier)].name,
                    toText(block->index), countText(count.expected, "byte"), groupedText(count.completed));
            }
        }
    }
    return std::nullopt;
}

std::string hintFor(const LaunchState &launch, const std::vector<ThreadGroup> &threadGroups,
                    std::size_t blocks)
{
    const auto anyWaits = [&](WaitReason wait) { return findBy(threadGroups, wait, &ThreadGroup::wait); };
    const ThreadGroup &first = threadGroups.front();
    if (first.wait == WaitReason::Turn && first.comparesNan) {
        return "The loop compares floats, one of which is a NaN, and a NaN is not equal even to itself. "
               "Compare the bits, as integers.";
    }
    if (first.wait == WaitReason::Turn && launch.kernel().plainWaitLines.contains(first.line)) {
        return "Nothing in the loop changes its condition. If another thread is meant to, the flag must be "
               "`volatile` or atomic, or the compiler may read it only once.";
    }
    if (blocks >= launch.residentLimit() && launch.call().shape.grid.volume() > blocks) {
        return fmt::format("Only {} fit on the device at once, and the others start when one ends. Do they "
                           "wait for one of those, or for a lock that is never released?",
                           countText(launch.residentLimit(), "block"));
    }
    if (anyWaits(WaitReason::Turn)
        && (launch.kernel().hasAsyncOperations || launch.clusterGrid().blocksPerCluster() > 1)) {
        return "Does each barrier get as many arrivals as it was set up for, and is it waited for in the "
               "right phase?";
    }
    if (anyWaits(WaitReason::Turn)) {
        return "Is a lock never released, or a flag never set?";
    }
    return anyWaits(WaitReason::Lanes) ? "Does the mask name lanes that never make this call?"
                                       : "Do all threads reach the same barriers?";
}

} // namespace

std::vector<RunningThreads> runningThreads(const LaunchState &launch, std::vector<const Block *> blocks)
{
    std::vector<ThreadGroup> threadGroups = threadGroupsOf(launch, blocks, WaitReason::Lanes);
    std::ranges::stable_sort(threadGroups, std::greater(), [](const ThreadGroup &threadGroup) {
        return std::pair(threadGroup.wait == WaitReason::Turn, threadGroup.threads.count);
    });
    std::vector<RunningThreads> running;
    for (const ThreadGroup &threadGroup : threadGroups) {
        if (auto *sameLine = findBy(running, threadGroup.threads.location, &RunningThreads::location)) {
            sameLine->count += threadGroup.threads.count;
        } else {
            running.push_back(threadGroup.threads);
        }
    }
    return running;
}

Finding deadlockOf(const LaunchState &launch, std::vector<const Block *> blocks)
{
    constexpr std::size_t mostNamed = 4;
    std::vector<ThreadGroup> threadGroups = threadGroupsOf(launch, blocks, WaitReason::Turn);
    std::ranges::stable_sort(threadGroups, {},
                             &ThreadGroup::wait); // Those at a barrier are the least likely cause.
    const RunningThreads &first = threadGroups.front().threads;
    Finding finding{.kind = FindingKind::Deadlock,
                    .location = first.location,
                    .thread = first.first,
                    .launch = first.launch,
                    .count = 0,
                    .message = "The kernel can never finish."};
    for (std::size_t index = 0; index < threadGroups.size(); ++index) {
        finding.count += threadGroups[index].threads.count;
        if (index < mostNamed) {
            finding.message += ' ' + sentenceOf(threadGroups[index], *launch.kernel().program);
        }
    }
    finding.message +=
        ' ' + transactionHint(launch, blocks).value_or(hintFor(launch, threadGroups, blocks.size()));
    if (threadGroups.size() > 1) {
        finding.otherLocation = threadGroups[1].threads.location;
        finding.otherThread = threadGroups[1].threads.first;
    }
    return finding;
}

} // namespace warpglass::sim
