#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace warpglass::sim {

/// What the schedulers of a launch with several host threads share: the blocks that are left, and the
/// knowledge whether any of them can still get on.
///
/// An epoch is a time in which, as far as anyone has said, memory did not change. A scheduler that has
/// changed it starts a new one before it watches its blocks, so if all find their blocks stuck within one
/// epoch, memory will never change again.
class SchedulerGroup
{
public:
    explicit SchedulerGroup(unsigned schedulers)
        : m_working(schedulers)
    {}

    /// The first of `count` blocks that are now the caller's. It may lie past the end of the grid.
    std::uint64_t claim(std::uint64_t count) { return m_nextBlock.fetch_add(count); }

    /// The present epoch, which is a new one if the caller has changed memory since it last asked.
    std::uint64_t epoch(bool changedMemory);

    /// Says, once for an epoch, that the caller's blocks are stuck in it. True if now all are.
    bool concede(std::uint64_t epoch);

    /// The caller has run out of blocks.
    void leave();

    /// To be asked when the schedulers have stopped.
    bool isDeadlocked() const { return m_deadlocked; }

private:
    void startEpoch();

    alignas(64) std::atomic<std::uint64_t> m_nextBlock = 0;
    alignas(64) std::mutex m_mutex;
    std::uint64_t m_epoch = 0;
    unsigned m_working;
    unsigned m_stuck = 0;
    bool m_deadlocked = false;
};

} // namespace warpglass::sim
