#include "core/debug/Stepper.h"

#include "core/debug/Lanes.h"

namespace warpglass::debug {
namespace {

using moves::StepKind;

/// A warp that has lost its turn this often in one step is probably polling for what another must do.
constexpr int mostTurnsOfStep = 64;

} // namespace

Stepper::Stepper(SteppedJob &steppedJob, ReplayTimeline &timeline, const SourceMap &source)
    : m_job(steppedJob)
    , m_timeline(timeline)
    , m_source(source)
{}

/// Met wherever a step from the warp's present call could end, earlier or later.
Stepper::Test Stepper::stepBoundary(WarpId warp, StepKind kind) const
{
    std::size_t depth = 1;
    if (const sim::Block *block = m_job.block(warp.block)) {
        const Context context = m_job.contextOf(*block, warp.index);
        const LanePositions lanes = positionsOf(context);
        const unsigned lane = leadingLane(lanes, 0);
        depth = lanes[lane].isInFlight() ? m_source.framesOf(context, lane, lanes[lane].pc).size() : depth;
    }
    return [this, warp, kind, depth](const Context &context, const Op &op) -> LaneMask {
        const std::uint32_t pc = context.pcOf(op);
        const auto depthHere = [&] {
            return m_source.framesOf(context, firstLane(context.active), pc).size();
        };
        const auto endsHere = [&] {
            switch (kind) {
            case StepKind::Into:
                return m_source.lineStartedBy(context, op).has_value();
            case StepKind::Over:
                return m_source.lineStartedBy(context, op) && depthHere() <= depth;
            case StepKind::Out:
                return context.kernel->origins[pc].line != LineId::None && depthHere() < depth;
            case StepKind::Instruction:
                break;
            }
            return true;
        };
        return context.warp->index == warp.index && endsHere() ? context.active : 0;
    };
}

/// A warp is shown at its next instruction, so a step passes that one, unless a barrier holds the warp.
Stepper::Test Stepper::endOfStep(WarpId warp, StepKind kind, const StopCondition &breakpoints) const
{
    return [warp, &breakpoints, endsHere = stepBoundary(warp, kind),
            hasSetOut = !isRunnable(*m_job.block(warp.block), warp.index)](const Context &context,
                                                                           const Op &op) mutable -> LaneMask {
        if (context.warp->index != warp.index) {
            return context.block->warps[warp.index].live == 0 ? context.active : 0;
        }
        return std::exchange(hasSetOut, true)
                   ? endsHere(context, op) | breakpoints.beforeInstruction(context, op)
                   : 0;
    };
}

/// Makes the block the running one. False if it ends first.
bool Stepper::prepare(BlockId block)
{
    m_timeline.forgetLaterTurns();
    m_blockSteps.erase(m_blockSteps.upper_bound(m_job.now()), m_blockSteps.end());
    const StopCondition anything{block, [](const Context &context, const Op &) { return context.active; }};
    return m_timeline.seekForward(anything, m_job.now()).has_value();
}

bool Stepper::canRun(WarpId warp)
{
    const sim::Block *block = m_job.block(warp.block);
    return block != nullptr && block == m_job.runningBlock() && isRunnable(*block, warp.index);
}

/// Gives the warp the turn, and runs until it arrives or another warp is about to run.
Stepper::RunEnd Stepper::runAlone(WarpId warp, const Test &hasArrived)
{
    m_timeline.giveTurnTo(warp.index);
    bool arrived = false;
    const StopCondition either{.beforeInstruction = [&](const Context &context, const Op &op) {
        const bool isOwn = BlockId{m_job.launchNumber(), context.block->number} == warp.block
                           && context.warp->index == warp.index;
        arrived = isOwn && hasArrived(context, op) != 0;
        return arrived || !isOwn ? context.active : 0;
    }};
    if (!m_timeline.seekForward(either, m_job.now())) {
        return RunEnd::Lost;
    }
    return arrived ? RunEnd::Arrived : RunEnd::Yielded;
}

void Stepper::stepWarp(WarpId warp, StepKind kind, const StopCondition &breakpoints)
{
    if (!prepare(warp.block)) {
        return;
    }
    const Test hasArrived = endOfStep(warp, kind, breakpoints);
    RunEnd runEnd = RunEnd::Yielded;
    for (int turn = 0; turn < mostTurnsOfStep && runEnd == RunEnd::Yielded && canRun(warp); ++turn) {
        runEnd = runAlone(warp, hasArrived);
    }
    if (runEnd == RunEnd::Yielded && m_job.block(warp.block) != nullptr) {
        m_timeline.seekForward({warp.block, std::cref(hasArrived)}, m_job.now());
    }
}

/// Otherwise a warp that has not begun would stay a step behind the others.
void Stepper::bringToFirstLine(WarpId warp)
{
    if (!canRun(warp)) {
        return;
    }
    const Context context = m_job.contextOf(*m_job.block(warp.block), warp.index);
    if (m_source.isBeforeFirstLine(*context.kernel, context.warp->ready.all().back().pc)) {
        runAlone(warp, stepBoundary(warp, StepKind::Into));
    }
}

/// A warp that a barrier holds stays on its way, and goes on once the others have freed it.
void Stepper::stepBlock(BlockId block, StepKind kind, const StopCondition &breakpoints)
{
    const Moment origin = m_job.now();
    if (!prepare(block)) {
        return;
    }
    std::map<unsigned, Test> onTheirWay;
    const std::size_t warps = m_job.block(block)->warps.size();
    for (unsigned index = 0; index < warps; ++index) {
        if (kind != StepKind::Instruction) {
            bringToFirstLine({block, index});
        }
        if (m_job.block(block) != nullptr) {
            onTheirWay[index] = endOfStep({block, index}, kind, breakpoints);
        }
    }
    for (int turn = 0; turn < mostTurnsOfStep && !onTheirWay.empty() && !m_timeline.isHalted(); ++turn) {
        std::erase_if(onTheirWay, [&](const auto &entry) {
            const WarpId warp{block, entry.first};
            return canRun(warp) && runAlone(warp, entry.second) != RunEnd::Yielded;
        });
    }
    if (m_job.now() > origin) {
        m_blockSteps[m_job.now()] = origin;
    }
}

bool Stepper::stepWarpBack(WarpId warp, StepKind kind)
{
    return m_timeline.seekBack({warp.block, stepBoundary(warp, kind)}).has_value();
}

bool Stepper::undoBlockStep()
{
    const auto step = m_blockSteps.find(m_job.now());
    if (step == m_blockSteps.end()) {
        return false;
    }
    m_timeline.goTo(step->second);
    return true;
}

} // namespace warpglass::debug
