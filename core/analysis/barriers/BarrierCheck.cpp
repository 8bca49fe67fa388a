#include "core/analysis/barriers/BarrierCheck.h"

#include "core/base/Containers.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpglass::analysis {
namespace {

constexpr std::string_view everyThreadHint =
    "All threads of a block must reach the same `__syncthreads()`. Can it move out of the `if` or the loop?";

LaneMask existingLanes(const Context &context, unsigned warp)
{
    const std::uint64_t threads =
        context.launch->call().shape.block.volume() - std::uint64_t{warp} * warpSize;
    return threads >= warpSize ? allLanes : laneBit(threads) - 1;
}

void count(Row &times, LaneMask lanes)
{
    if (lanes == allLanes) {
        for (std::uint32_t &ofLane : times) {
            ++ofLane;
        }
        return;
    }
    for (const unsigned lane : LanesOf(lanes)) {
        ++times[lane];
    }
}

} // namespace

BarrierCheck::Plan::Plan(const sim::Kernel &kernel)
    : bypasses(kernel)
    , forks(kernel.ops.size())
    , pathsWithoutCalls(kernel.ops.size())
{
    for (std::uint32_t pc = 0; pc < kernel.ops.size(); ++pc) {
        const InstructionSite site = InstructionSite::at(kernel, pc);
        for (const bool isTaken : {false, true}) {
            const auto turn = bypasses.turns.find({site, isTaken});
            if (turn == bypasses.turns.end() || kernel.ops[pc].run != sim::announceInstruction) {
                continue;
            }
            const ptx::Operand &guard = *instructionAt(kernel, pc).guard;
            Fork fork = forks[pc].value_or(Fork{*kernel.routines[site.routine].registers[guard.index]});
            (isTaken != guard.negated ? fork.turnIfSet : fork.turnIfClear) = turn->second;
            forks[pc] = fork;
        }
    }
}

void BarrierCheck::launchStarted(const sim::LaunchState &launch)
{
    m_plan = &m_plans.try_emplace(&launch.kernel(), launch.kernel()).first->second;
}

void BarrierCheck::blockStarted(const sim::Block &block)
{
    BlockState &state = m_blocks.take(block);
    state.turnsTaken.assign(block.warps.size() * m_plan->bypasses.turns.size(), Row{});
    state.arrivals.clear();
}

bool BarrierCheck::needsInstruction(const Context &context, const Op &op)
{
    return m_plan->forks[context.pcOf(op)].has_value();
}

void BarrierCheck::executing(const Context &context, const Op &op)
{
    const std::optional<Fork> &fork = m_plan->forks[context.pcOf(op)];
    if (!fork) {
        return;
    }
    Row *turnsTaken =
        &m_blocks[*context.block].turnsTaken[context.warp->index * m_plan->bypasses.turns.size()];
    const LaneMask set = context.predicate(fork->predicate);
    if (fork->turnIfSet) {
        count(turnsTaken[*fork->turnIfSet], context.active & set);
    }
    if (fork->turnIfClear) {
        count(turnsTaken[*fork->turnIfClear], context.active & ~set);
    }
}

void BarrierCheck::synchronising(const Context &context, const Op &op, const sim::SyncEvent &event)
{
    using enum sim::SyncEvent::Kind;
    // The threads that a fault has ended are missing everywhere.
    if (context.launch->hasFaulted()) {
        return;
    }
    std::vector<Arrival> &arrivals = m_blocks[*context.block].arrivals;
    if (event.kind == BarrierArrival && op.operands[sim::BarrierThreads] == sim::Slot::Zero) {
        for (LaneMask rest = event.lanes; rest != 0;) {
            rest &= ~arrivals.emplace_back(firstArrival(context, op, rest)).lanes;
        }
    } else if (event.kind == BarrierRelease && context.block->barriers[event.barrier].expectedWarps == 0) {
        checkBarrier(context, arrivals);
        arrivals.clear();
    } else if (event.kind == WarpMeeting) {
        checkCollective(context, op, event.lanes);
    }
}

const BarrierCheck::Path &BarrierCheck::pathOf(const sim::Kernel &kernel,
                                               const std::vector<std::uint32_t> &pcs)
{
    const auto [entry, isNew] = m_plan->paths.try_emplace(pcs);
    Path &path = entry->second;
    if (!isNew) {
        return path;
    }
    const ptx::Instruction &instruction = instructionAt(kernel, pcs.front());
    path.isAligned = instruction.opcode() == "bar" || hasModifier(instruction, "aligned");
    for (const std::uint32_t pc : pcs) {
        const auto around = m_plan->bypasses.around.find(InstructionSite::at(kernel, pc));
        if (around != m_plan->bypasses.around.end()) {
            path.turns.push_back(around->second);
        }
    }
    return path;
}

BarrierCheck::Arrival BarrierCheck::firstArrival(const Context &context, const Op &op, LaneMask lanes)
{
    const sim::Kernel &kernel = *context.kernel;
    const std::uint32_t pc = context.pcOf(op);
    const unsigned lane = firstLane(lanes);
    Arrival arrival{context.warp->index, lanes, lineAt(context, op, lane), m_plan->pathsWithoutCalls[pc]};
    if (arrival.path != nullptr) {
        return arrival;
    }
    std::vector<std::uint32_t> pcs =
        mapped(callStack(kernel, *context.block, threadOf(context, lane), pc), &sim::Activation::pc);
    for (const std::uint32_t place : std::span(pcs).first(pcs.size() - 1)) {
        const sim::Routine &callee = kernel.routines[kernel.origins[place].routine];
        arrival.lanes = lanesLikeFirst(context.row(callee.frame.first), arrival.lanes);
    }
    arrival.path = &pathOf(kernel, pcs);
    if (kernel.origins[pc].routine + 1 == kernel.routines.size()) {
        m_plan->pathsWithoutCalls[pc] = arrival.path;
    }
    return arrival;
}

/// The usual case: every warp is there whole, and all threads have taken each turn equally often.
bool BarrierCheck::haveAllMetAlike(const Context &context, std::span<const Arrival> arrivals) const
{
    const Path *path = arrivals.front().path;
    const auto isWhole = [&](const Arrival &arrival) {
        return arrival.path == path && arrival.lanes == allLanes;
    };
    if (arrivals.size() != context.block->warps.size() || !std::ranges::all_of(arrivals, isWhole)) {
        return false;
    }
    const std::vector<Row> &turnsTaken = m_blocks[*context.block].turnsTaken;
    std::uint32_t differences = 0;
    for (const std::uint32_t turn : path->turns | std::views::join) {
        const std::uint32_t usual = turnsTaken[turn][0];
        for (std::size_t row = turn; row < turnsTaken.size(); row += m_plan->bypasses.turns.size()) {
            for (const std::uint32_t times : turnsTaken[row]) {
                differences |= times ^ usual;
            }
        }
    }
    return differences == 0;
}

/// The lanes of a warp that have gone around a meeting place more often than one that waits there.
LaneMask BarrierCheck::lanesThatBypassed(const Context &context, const Arrival &waiting, unsigned warp) const
{
    const BarrierBypasses &bypasses = m_plan->bypasses;
    const std::vector<Row> &turnsTaken = m_blocks[*context.block].turnsTaken;
    LaneMask lanes = 0;
    for (const std::vector<std::uint32_t> &turns : waiting.path->turns) {
        std::array<std::int32_t, warpSize> surplus{};
        for (const std::uint32_t turn : turns) {
            const std::uint32_t usual =
                turnsTaken[waiting.warp * bypasses.turns.size() + turn][firstLane(waiting.lanes)];
            const Row &taken = turnsTaken[warp * bypasses.turns.size() + turn];
            for (unsigned lane = 0; lane < warpSize; ++lane) {
                surplus[lane] += static_cast<std::int32_t>(taken[lane] - usual);
            }
        }
        for (const unsigned lane : LanesOf(surplus != decltype(surplus){} ? allLanes : 0)) {
            lanes |= surplus[lane] > 0 ? laneBit(lane) : 0;
        }
    }
    return lanes & existingLanes(context, warp);
}

void BarrierCheck::checkBarrier(const Context &context, std::span<const Arrival> arrivals)
{
    if (arrivals.empty() || haveAllMetAlike(context, arrivals)) {
        return;
    }
    // The first to arrive may itself have gone around this barrier in an earlier round.
    const Arrival *reference = arrivals.data();
    for (const Arrival &arrival : arrivals) {
        const LaneMask ahead = lanesThatBypassed(context, arrival, reference->warp);
        reference = arrival.path == reference->path && (ahead & reference->lanes) != 0 ? &arrival : reference;
    }
    const ThreadId waiting = threadOf(*context.block, reference->warp, firstLane(reference->lanes));
    const auto waiter = [&] { return toText(indexAt(context.launch->call().shape.block, waiting.thread)); };
    std::array<LaneMask, warpSize> elsewhere{};
    for (const Arrival &arrival : arrivals) {
        if (arrival.path == reference->path) {
            continue;
        }
        elsewhere[arrival.warp] |= arrival.lanes;
        if (arrival.path->isAligned && reference->path->isAligned) {
            report(
                context, {.kind = FindingKind::Barrier, .line = arrival.line, .otherLine = reference->line},
                arrival.warp, arrival.lanes,
                [&] {
                    return fmt::format("waited at this barrier while thread {} waited at another, at {}.",
                                       waiter(), lineText(context, reference->line));
                },
                everyThreadHint, waiting);
        }
    }
    for (const sim::Warp &warp : context.block->warps) {
        const LaneMask skipped = lanesThatBypassed(context, *reference, warp.index) & ~elsewhere[warp.index];
        report(
            context, {.kind = FindingKind::Barrier, .line = reference->line}, warp.index, skipped,
            [&] {
                return fmt::format("skipped this barrier and went on, while thread {} waited at it.",
                                   waiter());
            },
            everyThreadHint, waiting);
        report(
            context, {FindingLevel::Note, FindingKind::Barrier, reference->line}, warp.index,
            existingLanes(context, warp.index) & ~warp.live & ~skipped,
            [] { return "had returned when others came to this barrier."; },
            "A GPU does not wait for threads that have ended. Do the others need anything that those would "
            "have written?");
    }
}

void BarrierCheck::checkCollective(const Context &context, const Op &op, LaneMask present)
{
    const unsigned warp = context.warp->index;
    const LaneMask mask = context.row(op.operands[sim::Members])[firstLane(present)];
    const LaneMask absent = mask & existingLanes(context, warp) & ~present;
    if ((present & ~mask) == 0 && absent == 0) {
        return;
    }
    const Arrival arrival = firstArrival(context, op, laneBit(firstLane(present)));
    const FindingKey findingKey{.kind = FindingKind::Barrier, .line = arrival.line};
    report(
        context, findingKey, warp, present & ~mask,
        [&] {
            return fmt::format("took part in a warp operation whose mask, {:#010x}, leaves it out.", mask);
        },
        "Each lane must be in the mask that it passes. `__ballot_sync` gives the lanes that meet a "
        "condition.");
    report(
        context, findingKey, warp, lanesThatBypassed(context, arrival, warp) & absent,
        [&] {
            return fmt::format("skipped a warp operation whose mask, {:#010x}, names it, and went on.", mask);
        },
        "Can the operation move out of the `if`? If not, `__ballot_sync` gives the mask of those that "
        "enter.");
}

void BarrierCheck::report(const Context &context, const FindingKey &findingKey, unsigned warp, LaneMask lanes,
                          const std::function<std::string()> &action, std::string_view hint,
                          std::optional<ThreadId> otherThread)
{
    if (lanes != 0) {
        m_findings.add(findingKey, {*context.block, warp, lanes}, [&] {
            return FindingDetails{.thread = threadOf(*context.block, warp, firstLane(lanes)),
                                  .action = action(),
                                  .hint = std::string(hint),
                                  .otherThread = otherThread};
        });
    }
}

} // namespace warpglass::analysis
