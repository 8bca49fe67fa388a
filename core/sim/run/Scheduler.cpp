#include "core/sim/run/Scheduler.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/sim/run/ThreadPositions.h"

#include <algorithm>
#include <thread>

namespace warpglass::sim {

Scheduler::Scheduler(LaunchState &launch, SchedulerGroup *schedulerGroup, unsigned place)
    : m_launch(&launch)
    , m_schedulerGroup(schedulerGroup)
    , m_clusterBlocks(launch.clusterGrid().blocksPerCluster())
    , m_residentLimit((launch.residentLimit() + place) / launch.hostThreads())
    , m_nextCluster(launch.call().firstBlock / m_clusterBlocks)
    , m_claimEnd(m_nextCluster)
{
    if (schedulerGroup && !launch.kernel().communicates) {
        m_sums.emplace(launch.memory().extents());
    }
}

bool Scheduler::advance(StepSize stepSize)
{
    if (m_launch->hasEnded() || (m_residentCount == 0 && !admit(false))) {
        if (m_sums) {
            m_sums->settleAll();
        }
        if (m_schedulerGroup) {
            m_schedulerGroup->leave();
        }
        return false;
    }
    Block &block = m_blocks[m_current];
    switch (takeTurn(*m_launch, block, stepSize, m_sums ? &*m_sums : nullptr)) {
    case SliceEnd::Finished:
        finishBlock();
        break;
    case SliceEnd::Stuck:
        reportDeadlock({&block, 1});
        break;
    case SliceEnd::Polled:
        watchMbarriers(block);
        loseTime(block);
        windDown();
        break;
    case SliceEnd::Worked:
        m_stalledSlices = 0;
        windDown();
        break;
    default:
        break;
    }
    return true;
}

bool Scheduler::hasStarted(std::uint64_t block) const
{
    const ClusterGrid &clusters = m_launch->clusterGrid();
    return clusters.positionOf(indexAt(clusters.grid, block)) / m_clusterBlocks < m_nextCluster;
}

std::size_t Scheduler::bytes() const
{
    std::size_t total = 0;
    for (const Block &block : m_blocks) {
        total += sizeof(Block) + (block.registers.size() + block.shared.size()) * sizeof(Row);
        for (const Warp &warp : block.warps) {
            total += sizeof(Warp) + warp.stack.size() * sizeof(Row);
        }
    }
    return m_cycleDetectors.empty() ? total : 2 * total;
}

/// Runs of neighbouring blocks keep host threads out of each other's cache lines. They get shorter
/// towards the end, so that all threads finish together.
bool Scheduler::claim(bool waiting)
{
    constexpr std::uint64_t longestRun = 64;
    const std::uint64_t total = divideRoundingUp(
        std::min(m_launch->call().shape.grid.volume(), m_launch->call().endBlock), m_clusterBlocks);
    if (!m_schedulerGroup) {
        m_claimEnd = total;
        return m_nextCluster < total;
    }
    const std::uint64_t share = (total - m_claimEnd) / m_launch->hostThreads() / 16;
    const std::uint64_t run =
        waiting || m_launch->call().cooperative ? 1 : std::clamp<std::uint64_t>(share, 1, longestRun);
    m_nextCluster = std::min(total, m_schedulerGroup->claim(run));
    m_claimEnd = std::min(total, m_nextCluster + run);
    return m_nextCluster < m_claimEnd;
}

bool Scheduler::admit(bool waiting)
{
    if (m_nextCluster == m_claimEnd && !claim(waiting)) {
        return false;
    }
    for (std::uint32_t rank = 0; rank < m_clusterBlocks; ++rank) {
        if (m_residentCount == m_blocks.size()) {
            m_blocks.push_back(m_launch->makeBlock());
            m_blocks.back().residentIndex = m_residentCount;
        }
        Block &block = m_blocks[m_residentCount++];
        m_launch->start(block, m_nextCluster * m_clusterBlocks + rank);
        for (Observer *observer : m_launch->observerList().all) {
            observer->blockStarted(block);
        }
    }
    ++m_nextCluster;
    noteProgress();
    return true;
}

/// A block stays until its whole cluster has finished, since the others may still reach for its memory.
void Scheduler::finishBlock()
{
    const std::size_t first = m_current - m_blocks[m_current].clusterRank;
    const std::span cluster = std::span(m_blocks).subspan(first, m_clusterBlocks);
    if (std::ranges::all_of(cluster, [](const Block &block) { return block.liveWarps == 0; })) {
        dismissCluster(first);
    }
    m_pollingTurns = {};
    m_idleRounds = 0;
    m_stalledSlices = 0;
    noteProgress();
    while (m_residentCount != 0 && m_blocks[m_current].liveWarps == 0) {
        m_current = (m_current + 1) % m_residentCount;
    }
}

void Scheduler::dismissCluster(std::size_t first)
{
    m_residentCount -= m_clusterBlocks;
    for (std::size_t rank = 0; rank < m_clusterBlocks; ++rank) {
        for (Observer *observer : m_launch->observerList().all) {
            observer->blockFinished(m_blocks[first + rank]);
        }
        if (first != m_residentCount) {
            std::swap(m_blocks[first + rank], m_blocks[m_residentCount + rank]);
        }
    }
    m_current = first != m_residentCount ? first : 0;
}

/// libcu++ reads a clock while it waits, so its loops never come back to a state. An mbarrier that is
/// asked on and on, while nothing else happens, is taken for stuck without that proof.
void Scheduler::watchMbarriers(Block &block)
{
    constexpr unsigned patience = 1 << 16;
    m_stalledSlices = block.wrote ? 0 : m_stalledSlices + (std::exchange(block.waitedInVain, false) ? 1 : 0);
    if (m_stalledSlices == patience) {
        reportDeadlock(residents());
    }
}

/// A block that polls and changes nothing gives way as soon as each of its warps has had a look. One that
/// also writes is probably getting on, and has longer.
void Scheduler::loseTime(Block &block)
{
    constexpr unsigned busyTurnsForEachWarp = 128;
    if (std::exchange(block.wrote, false)) {
        block.reachedOut |= m_clusterBlocks > 1;
        m_pollingTurns = {.busyTurns = m_pollingTurns.busyTurns + 1};
    } else {
        ++m_pollingTurns.idleTurns;
    }
    if (std::exchange(block.reachedOut, false)) {
        noteProgress();
    }
    const unsigned warps = std::popcount(block.runnableWarps);
    if (m_pollingTurns.idleTurns > warps || m_pollingTurns.busyTurns > busyTurnsForEachWarp * warps) {
        moveOn();
    }
}

void Scheduler::moveOn()
{
    m_pollingTurns = {};
    do {
        if (!m_cycleDetectors.empty()) {
            m_cycleDetectors[m_current].look(m_blocks[m_current]);
        }
        if (++m_current == m_residentCount) {
            endRound();
            m_current %= m_residentCount;
        }
    } while (m_blocks[m_current].liveWarps == 0);
}

/// All residents are waiting, perhaps for blocks that have not started.
void Scheduler::endRound()
{
    constexpr unsigned roundsBeforeMore = 2;
    constexpr unsigned roundsBeforeWatching = 4;
    if (m_launch->kernel().communicates && ++m_idleRounds >= roundsBeforeMore) {
        const std::size_t wanted = std::min(2 * m_residentCount, m_residentLimit);
        while (m_residentCount < wanted && admit(true)) {
            m_idleRounds = 0;
        }
    }
    if (++m_quietRounds >= roundsBeforeWatching) {
        watchForDeadlock();
    }
    if (m_schedulerGroup) {
        std::this_thread::yield();
    }
}

void Scheduler::noteProgress()
{
    m_quietRounds = 0;
    m_changedMemory = true;
    m_cycleDetectors.clear();
}

void Scheduler::watchForDeadlock()
{
    const std::uint64_t epoch =
        m_schedulerGroup ? m_schedulerGroup->epoch(std::exchange(m_changedMemory, false)) : 0;
    if (std::exchange(m_epoch, epoch) != epoch || m_cycleDetectors.empty()) {
        m_cycleDetectors.assign(m_residentCount, {});
        m_conceded = false;
    }
    if (m_conceded || !std::ranges::all_of(m_cycleDetectors, &CycleDetector::isFound)) {
        return;
    }
    m_conceded = true;
    if (!m_schedulerGroup) {
        reportDeadlock(residents());
    } else if (m_schedulerGroup->concede(epoch)) {
        m_launch->end(); // The others' blocks can be looked at only when they have stopped.
    }
}

void Scheduler::reportDeadlock(std::span<const Block> blocks)
{
    const auto stuck = mapped(blocks, [](const Block &block) { return &block; });
    m_launch->recordDeadlock(deadlockOf(*m_launch, stuck));
}

/// A launch goes on after a fault only to count the threads that do the same, so not for long.
void Scheduler::windDown()
{
    constexpr unsigned grace = 4096;
    if (m_launch->hasFaulted() && ++m_slicesSinceFault > grace) {
        m_launch->end();
    }
}

} // namespace warpglass::sim
