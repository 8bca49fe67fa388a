// The moves that go on from where the debugger is.

#include "core/debug/Debugger.h"

#include <fmt/format.h>

namespace warpglass::debug {

using moves::Direction;
using moves::StepScope;

StopCondition Debugger::nextLineIn(std::optional<BlockId> block) const
{
    return {block, [this](const Context &context, const Op &op) {
                return m_source.lineStartedBy(context, op) ? context.active : 0;
            }};
}

void Debugger::make(moves::Begin move)
{
    startAfresh();
    const auto startsLaunch = [&](const Context &context, const Op &op) {
        return context.launch->call().id.index == move.launch && m_source.lineStartedBy(context, op)
                   ? context.active
                   : 0;
    };
    pick(m_timeline.seekForward({.beforeInstruction = startsLaunch}, Moment::Start));
}

/// Once the picked warp has finished, a step goes on with the next one.
void Debugger::make(moves::Step move)
{
    if (move.direction == Direction::Back) {
        stepBack(move);
        return;
    }
    const bool isOver =
        move.scope == StepScope::Warp ? !pickedWarpIsLive() : m_job->block(m_block) == nullptr;
    if (isOver) {
        pick(m_timeline.seekForward(nextLineIn({}), m_job->now()));
        return;
    }
    if (move.scope == StepScope::Warp) {
        m_stepper.stepWarp(pickedWarp(), move.kind, m_breakpoints->stopCondition());
    } else {
        m_stepper.stepBlock(m_block, move.kind, m_breakpoints->stopCondition());
    }
    if (m_block.launch != m_job->launchNumber()) {
        m_timeline.seekForward(nextLineIn({}), m_job->now());
    } else if (!pickedWarpIsLive() && !m_job->position().hasEnded) {
        m_reason = fmt::format("Warp {} has finished.", pickedWarp().index);
    }
}

void Debugger::stepBack(moves::Step move)
{
    const bool moved = (move.scope == StepScope::Block && m_stepper.undoBlockStep())
                       || m_stepper.stepWarpBack(pickedWarp(), move.kind);
    if (!moved) {
        m_reason = move.kind == moves::StepKind::Out ? "Nothing called this function."
                                                     : "This warp has only just begun.";
    }
}

void Debugger::make(moves::Continue move)
{
    const bool isForward = move.direction == Direction::Forward;
    const std::optional<StopHit> hit =
        isForward ? m_timeline.seekForward(m_breakpoints->stopCondition(), m_job->now() + 1)
                  : m_timeline.seekBack(m_breakpoints->stopCondition());
    if (pick(hit)) {
        m_reason = fmt::format("{} is {}.", pickedText(), m_breakpoints->lastReason());
    } else if (!isForward && !m_timeline.isHalted()) {
        m_timeline.goTo(Moment::Start);
        m_timeline.seekForward(nextLineIn({}), Moment::Start);
        pickRunningWarp();
        m_reason = "This is the beginning.";
    }
}

/// It waits for the picked warp for as long as that lives, and then takes any.
void Debugger::make(const moves::ToLine &move)
{
    const LineId line = *m_source.lineWithCode(move.location);
    const auto hasArrived = [&](const Context &context, const Op &op) -> LaneMask {
        if (m_source.lineStartedBy(context, op) != line) {
            return 0;
        }
        const bool isPicked =
            context.block == m_job->block(m_block) && context.warp->index == pickedWarp().index;
        return isPicked || !pickedWarpIsLive() ? context.active : 0;
    };
    if (!pick(m_timeline.seekForward({.beforeInstruction = hasArrived}, m_job->now() + 1))) {
        m_reason =
            fmt::format("No more threads came to {}. {}", toText(m_source.locationOf(line)), endText());
    }
}

void Debugger::make(moves::ToBarrier move)
{
    if (m_job->block(m_block) == nullptr) {
        pickRunningWarp();
    }
    const auto release = [](const sim::SyncEvent &event) {
        return event.kind == sim::SyncEvent::Kind::BarrierRelease ? sim::allLanes : 0;
    };
    const auto arrival = [this](const sim::SyncEvent &event) {
        const bool isPicked = m_job->runningBlock()->currentWarp == pickedWarp().index;
        return event.kind == sim::SyncEvent::Kind::BarrierArrival && isPicked ? event.lanes : 0;
    };
    StopCondition stopCondition{.within = m_block, .onSync = release};
    if (move.scope == StepScope::Warp) {
        stopCondition.onSync = arrival;
    }
    if (m_timeline.seekForward(stopCondition, m_job->now() + 1)) {
        m_reason = move.scope == StepScope::Warp ? "The warp has come to a barrier."
                                                 : "All warps have come to a barrier.";
    } else {
        m_reason = "The block came to no other barrier.";
    }
}

void Debugger::make(moves::ToMoment move)
{
    m_timeline.goTo(std::min(move.moment, m_timeline.horizon()));
    pickRunningWarp();
}

void Debugger::make(moves::ToThread move)
{
    const BlockId block{m_job->launchNumber(), move.thread.block};
    if (m_job->block(block) == nullptr) {
        if (m_job->hasStarted(block)) {
            const auto isFirstOfBlock = [](const Context &context, const Op &op) {
                const sim::OpOrigin &origin = context.kernel->origins[context.pcOf(op)];
                const bool isEntry =
                    origin.routine + 1 == context.kernel->routines.size() && origin.instruction == 0;
                return isEntry && context.warp->index == 0 ? context.active : 0;
            };
            m_timeline.seekBack({block, isFirstOfBlock});
        }
        m_timeline.seekForward(nextLineIn(block), m_job->now());
    }
    m_block = block;
    m_thread = move.thread.thread;
    m_focus = ViewFocus::PickedThread;
}

} // namespace warpglass::debug
