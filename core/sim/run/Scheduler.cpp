#include "core/sim/run/Scheduler.h"

#include "core/sim/run/ThreadPositions.h"

#include <algorithm>
#include <thread>

namespace warpglass::sim {

Scheduler::Scheduler(LaunchState &launch, SchedulerGroup *schedulerGroup, unsigned place)
    : m_launch(&launch)
    , m_schedulerGroup(schedulerGroup)
    , m_residentLimit((launch.residentLimit() + place) / launch.hostThreads())
    , m_nextBlock(launch.call().firstBlock)
    , m_claimEnd(m_nextBlock)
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
        dismiss();
        break;
    case SliceEnd::Stuck:
        reportDeadlock({&block, 1});
        break;
    case SliceEnd::Polled:
        loseTime(block);
        windDown();
        break;
    case SliceEnd::Worked:
        windDown();
        break;
    default:
        break;
    }
    return true;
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
    const std::uint64_t total = std::min(m_launch->call().shape.grid.volume(), m_launch->call().endBlock);
    if (!m_schedulerGroup) {
        m_claimEnd = total;
        return m_nextBlock < total;
    }
    const std::uint64_t share = (total - m_claimEnd) / m_launch->hostThreads() / 16;
    const std::uint64_t run =
        waiting || m_launch->call().cooperative ? 1 : std::clamp<std::uint64_t>(share, 1, longestRun);
    m_nextBlock = std::min(total, m_schedulerGroup->claim(run));
    m_claimEnd = std::min(total, m_nextBlock + run);
    return m_nextBlock < m_claimEnd;
}

bool Scheduler::admit(bool waiting)
{
    if (m_nextBlock == m_claimEnd && !claim(waiting)) {
        return false;
    }
    if (m_residentCount == m_blocks.size()) {
        m_blocks.push_back(m_launch->makeBlock());
        m_blocks.back().residentIndex = m_residentCount;
    }
    Block &block = m_blocks[m_residentCount++];
    m_launch->start(block, m_nextBlock++);
    noteProgress();
    for (Observer *observer : m_launch->observerList().all) {
        observer->blockStarted(block);
    }
    return true;
}

void Scheduler::dismiss()
{
    for (Observer *observer : m_launch->observerList().all) {
        observer->blockFinished(m_blocks[m_current]);
    }
    if (--m_residentCount != m_current) {
        std::swap(m_blocks[m_current], m_blocks[m_residentCount]);
    } else {
        m_current = 0;
    }
    m_pollingTurns = {};
    m_idleRounds = 0;
    noteProgress();
}

/// A block that polls and changes nothing gives way as soon as each of its warps has had a look. One that
/// also writes is probably getting on, and has longer.
void Scheduler::loseTime(Block &block)
{
    constexpr unsigned busyTurnsForEachWarp = 128;
    if (std::exchange(block.wrote, false)) {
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
    if (!m_cycleDetectors.empty()) {
        m_cycleDetectors[m_current].look(m_blocks[m_current]);
    }
    if (++m_current == m_residentCount) {
        endRound();
        m_current %= m_residentCount;
    }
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
    std::vector<const Block *> stuck;
    std::ranges::transform(blocks, std::back_inserter(stuck), [](const Block &block) { return &block; });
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
