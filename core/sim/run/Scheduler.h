#pragma once

#include "core/sim/memory/PendingSums.h"
#include "core/sim/run/CycleDetector.h"
#include "core/sim/run/SchedulerGroup.h"
#include "core/sim/run/TimeSlice.h"

namespace warpglass::sim {

/// Runs blocks on one host thread. It holds one block or cluster at a time, and takes on more only while
/// those that it has are waiting for others.
///
/// With a single scheduler, a copy of it, of the LaunchLog and of the memory is a checkpoint of the launch.
class Scheduler
{
public:
    /// Schedulers that share a launch need a group, in which each has its place.
    explicit Scheduler(LaunchState &launch, SchedulerGroup *schedulerGroup = nullptr, unsigned place = 0);

    /// Runs a little. False when there is nothing left to run, after which it is not to be called again.
    bool advance(StepSize stepSize = StepSize::Slice);

    /// The blocks that have started, and whose cluster has not finished.
    std::span<const Block> residents() const { return {m_blocks.data(), m_residentCount}; }

    /// The resident that runs next, or null. Between two calls of advance(), its Block::currentWarp may be
    /// set to any runnable warp.
    Block *running() { return m_residentCount != 0 ? &m_blocks[m_current] : nullptr; }

    /// For a scheduler without a group.
    bool hasStarted(std::uint64_t block) const;

    /// About how much memory a copy takes.
    std::size_t bytes() const;

private:
    /// The turns in which the current block has polled.
    struct PollingTurns
    {
        unsigned busyTurns = 0; ///< It also wrote.
        unsigned idleTurns = 0; ///< Since the last of those.
    };

    bool claim(bool waiting);
    bool admit(bool waiting);
    void finishBlock();
    void dismissCluster(std::size_t first);

    void loseTime(Block &block);
    void moveOn();
    void endRound();
    void watchForDeadlock();
    void watchMbarriers(Block &block);
    void noteProgress();
    void reportDeadlock(std::span<const Block> blocks);
    void windDown();

    LaunchState *m_launch;
    SchedulerGroup *m_schedulerGroup;
    std::uint32_t m_clusterBlocks;
    std::size_t m_residentLimit; ///< Its share of what a GPU would hold.
    std::optional<PendingSums> m_sums;
    std::uint64_t m_nextCluster; ///< Up to m_claimEnd, the clusters that are this scheduler's to start.
    std::uint64_t m_claimEnd;
    std::vector<Block> m_blocks; ///< The residents, and then spare storage.
    std::size_t m_residentCount = 0;
    std::size_t m_current = 0;
    PollingTurns m_pollingTurns;
    unsigned m_idleRounds = 0; ///< Rounds over all residents since one finished.
    unsigned m_slicesSinceFault = 0;
    unsigned m_stalledSlices = 0; ///< In a row, in which blocks did nothing but wait for an mbarrier.

    // The search for a deadlock of threads that poll memory.
    unsigned m_quietRounds = 0;   ///< Rounds in which nothing happened that other blocks could see.
    bool m_changedMemory = false; ///< Since the group was last told.
    std::uint64_t m_epoch = 0;
    bool m_conceded = false;
    std::vector<CycleDetector> m_cycleDetectors; ///< One for each resident while they are watched.
};

} // namespace warpglass::sim
