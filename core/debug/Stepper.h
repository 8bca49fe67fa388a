#pragma once

#include "core/debug/ReplayTimeline.h"
#include "core/debug/SourceMap.h"

namespace warpglass::debug {

struct WarpId
{
    BlockId block;
    unsigned index = 0;
};

/// Steps one warp, or each warp of a block in turn.
///
/// A warp that steps is given the turn, so that the others stand still. They run only while it waits for
/// them.
class Stepper
{
public:
    Stepper(SteppedJob &steppedJob, ReplayTimeline &timeline, const SourceMap &source);

    /// The warp's block is in flight. A step also ends where `breakpoints` is met.
    void stepWarp(WarpId warp, moves::StepKind kind, const StopCondition &breakpoints);
    void stepBlock(BlockId block, moves::StepKind kind, const StopCondition &breakpoints);

    /// False if the warp has done nothing before.
    bool stepWarpBack(WarpId warp, moves::StepKind kind);

    /// False unless a step of the block has ended at this moment.
    bool undoBlockStep();

    /// To be called when the timeline starts afresh.
    void forgetBlockSteps() { m_blockSteps.clear(); }

private:
    using Test = std::function<LaneMask(const Context &, const Op &)>;

    enum class RunEnd { Arrived, Yielded, Lost };

    Test stepBoundary(WarpId warp, moves::StepKind kind) const;
    Test endOfStep(WarpId warp, moves::StepKind kind, const StopCondition &breakpoints) const;
    bool prepare(BlockId block);
    void bringToFirstLine(WarpId warp);
    bool canRun(WarpId warp);
    RunEnd runAlone(WarpId warp, const Test &hasArrived);

    SteppedJob &m_job;
    ReplayTimeline &m_timeline;
    const SourceMap &m_source;
    std::map<Moment, Moment> m_blockSteps; ///< From where each ended to where it began.
};

} // namespace warpglass::debug
