#pragma once

#include "core/debug/SteppedJob.h"

namespace warpglass::debug {

struct CheckpointLimits
{
    std::uint64_t checkpointInterval =
        200'000; ///< In instructions. Replaying these takes a few milliseconds.
    std::size_t checkpointBytes = 256 << 20;

    /// How many instructions are run at first, to learn the length of all but a long or endless job.
    std::uint64_t lookAhead = 30'000'000;
};

/// Moves a SteppedJob through time, both ways. Going back means restoring a checkpoint and running forward
/// from it, which repeats exactly.
///
/// Warps run in the scheduler's order, except where one was given a turn. Those turns are replayed too.
class ReplayTimeline
{
public:
    /// The job is at its start, and must outlive the timeline.
    ReplayTimeline(SteppedJob &steppedJob, CheckpointLimits limits);

    /// Each move ends early once this is stopped.
    void setHalt(std::stop_token halt) { m_halt = std::move(halt); }
    bool isHalted() const { return m_halt.stop_requested(); }

    /// Or to the job's end, if that is earlier.
    void goTo(Moment moment) { arriveAt(moment, m_halt); }

    /// The same for a moment that has been reached before, whether or not it is halted.
    void returnTo(Moment moment) { arriveAt(moment, {}); }

    /// Goes to the first hit from `earliest` on. With none it stays where the search ended.
    std::optional<StopHit> seekForward(const StopCondition &stopCondition, Moment earliest);

    /// Goes to the last hit before now. With none it stays where it was. The condition's tests see stretches
    /// of the past in any order, so they must not remember anything.
    std::optional<StopHit> seekBack(const StopCondition &stopCondition);

    /// Lets a runnable warp of the running block go next.
    void giveTurnTo(unsigned warp);

    /// Forgets the turns that were given after now.
    void forgetLaterTurns();

    /// Goes to the start, and forgets all turns.
    void startAfresh();

    /// Changes whenever the order of the warps does.
    std::uint64_t orderRevision() const { return m_orderRevision; }

    /// Runs the whole job again in front of some observers. They must live until the next move.
    void perform(std::span<sim::Observer *const> extraObservers);

    Moment horizon() const { return m_horizon; }
    bool horizonIsEnd() const { return m_horizonIsEnd; }
    std::size_t checkpointBytes() const { return m_ownBytes + m_job.memory().savedBytes(); }

private:
    struct Turn
    {
        Moment moment = Moment::Start;
        unsigned warp = 0;
    };

    struct Checkpoint
    {
        SteppedJob::Snapshot snapshot;
        std::size_t turnsTaken = 0;
    };

    using Checkpoints = std::map<Moment, Checkpoint>;

    void advance(Moment until, StopSearch &search, const std::stop_token &halt);
    void arriveAt(Moment moment, const std::stop_token &halt);
    void takeDueTurns();
    void forgetFuture();
    void keepCheckpoint();
    void restore(const Checkpoint &checkpoint);
    void dropCheckpointsAfter(Moment moment);
    void drop(Checkpoints::const_iterator checkpoint);
    Checkpoints::const_iterator leastUseful() const;

    SteppedJob &m_job;
    CheckpointLimits m_limits;
    std::stop_token m_halt;
    Checkpoints m_checkpoints; ///< That of the start is never dropped.
    std::size_t m_ownBytes = 0;
    std::vector<Turn> m_turns;
    std::size_t m_turnsTaken = 0;
    std::uint64_t m_orderRevision = 0;
    bool m_hasExtraObservers = false;
    Moment m_horizon = Moment::Start;
    bool m_horizonIsEnd = false;
};

} // namespace warpglass::debug
