#pragma once

#include "core/debug/BlockView.h"
#include "core/debug/BreakpointSet.h"
#include "core/debug/Stepper.h"

namespace warpglass::debug {

/// Debugs one job, whose image is a `-G` build. Each command moves through time, or picks another thread,
/// and is answered with what can be seen from there.
class Debugger
{
public:
    /// Fails if the first launch cannot begin.
    static Result<std::unique_ptr<Debugger>> open(PreparedJob preparedJob, SourceSymbols symbols,
                                                  CheckpointLimits limits = {});

    /// A command that is refused changes nothing. One that is halted gives the view from where it got to.
    Result<DebugView> perform(const DebugCommand &command, const std::stop_token &halt);

    const SteppedJob &steppedJob() const { return *m_job; }

private:
    Debugger(std::unique_ptr<SteppedJob> steppedJob, SourceSymbols symbols, CheckpointLimits limits);

    void make(moves::Stay /*move*/) {}
    void make(moves::Begin move);
    void make(moves::Step move);
    void make(moves::Continue move);
    void make(const moves::ToLine &move);
    void make(moves::ToBarrier move);
    void make(moves::ToNextFinding move);
    void make(moves::ToFirstNan move);
    void make(moves::ToMoment move);
    void make(moves::ToThread move);
    void make(const moves::ToLastWrite &move);
    void make(const moves::ToFinding &move);

    Result<> check(const Move &move) const;
    void stepBack(moves::Step move);
    void startAfresh();
    bool updateFindings();
    void open(const DatedFinding &dated);
    std::optional<StopHit> firstArrivalAt(LineId line, std::optional<LaunchId> launch,
                                          std::optional<ThreadCoordinates> thread);
    void goToFirstArrival(const Finding &finding);

    WarpId pickedWarp() const { return {m_block, m_thread / warpSize}; }
    bool pickedWarpIsLive() const;
    bool pick(const std::optional<StopHit> &hit);
    void pickRunningWarp();
    std::string pickedText() const;
    const LaunchShape &shape() const { return m_job->position().launch->call().shape; }
    StopCondition nextLineIn(std::optional<BlockId> block) const;
    std::string endText() const;
    DebugView view(const DebugCommand &command) const;

    std::unique_ptr<SteppedJob> m_job;
    SourceMap m_source;
    ReplayTimeline m_timeline;
    Stepper m_stepper;
    BlockId m_block;
    unsigned m_thread = 0;
    ViewFocus m_focus = ViewFocus::RunningLanes;
    std::vector<DatedFinding> m_findings;
    std::optional<std::uint64_t> m_orderOfFindings;

    // Of the current command.
    std::unique_ptr<BreakpointSet> m_breakpoints;
    std::string m_reason;
    std::string m_caveat;
};

} // namespace warpglass::debug
