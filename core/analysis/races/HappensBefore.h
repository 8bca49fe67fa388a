#pragma once

#include "core/analysis/races/SyncChannels.h"

namespace warpglass::analysis {

/// A thread of the block has loaded a flag, and branched on it.
struct FlagTest
{
    LogicalTime time = 0;
    LineId line = LineId::None;
    bool isShared = false;
    bool isPolled = false;
};

/// The happens-before relation: which accesses of a launch are sure to come before which, on any GPU and in
/// any run.
///
/// Vector clocks would need an entry for every thread of the grid. Here an access carries an epoch, its
/// thread and one LogicalTime, as in FastTrack. Barriers order whole warps or blocks, so one time for each
/// stands for most of a vector clock. What flags and fences add is kept sparsely, in SyncChannels.
class HappensBefore
{
public:
    void startLaunch();
    void startBlock(const sim::Block &block);
    void finishBlock(const sim::Block &block);

    LogicalTime now() const { return m_now; }

    /// There was too much synchronisation through memory to follow.
    bool isFull() const { return m_channels.isFull(); }

    void arriveAtBarrier(const Context &context, const Op &op, const sim::SyncEvent &event);

    /// Returns whether the barrier was for the whole block.
    bool passBarrier(const sim::Block &block, const sim::SyncEvent &event);
    void arriveAtClusterBarrier(const Context &context, const sim::SyncEvent &event);
    void leaveClusterBarrier(const Context &context, const sim::SyncEvent &event);

    void meet(const Context &context, LaneMask lanes);
    void fence(const Context &context, LaneMask lanes, const InstructionTraits &traits);

    /// To be called after each volatile or atomic access.
    void communicate(const Context &context, const MemoryAccess &memoryAccess, const WarpAccess &warpAccess);

    /// Whether an earlier access is sure to come before what a thread of a block in flight does now.
    AccessOrder orderOf(const LaneAccess &earlier, const sim::Block &block, unsigned warp,
                        unsigned lane) const
    {
        const WarpAccess &warpAccess = earlier.warpAccess;
        const BlockClocks &clocks = m_blocks[block];
        if (warpAccess.block == block.number
            && (warpAccess.time < clocks.barrier
                || (warpAccess.warp == warp
                    && (earlier.lane == lane
                        || warpAccess.time < clocks.warps[warp].metBy(lane, earlier.lane))))) {
            return AccessOrder::Ordered;
        }
        return clocks.views.empty() ? AccessOrder::Unordered
                                    : acquiredOrderOf(earlier, clocks, warp * warpSize + lane);
    }

    /// What flags would say if each load of one acquired.
    AccessOrder observedOrderOf(const LaneAccess &earlier, const sim::Block &block, unsigned thread) const;

    /// Whether the thread's latest wait was on this address, and saw the earlier store. A second load of one
    /// address never gives an older value than the first did.
    bool hasPolled(const LaneAccess &earlier, const sim::Block &block, unsigned thread,
                   std::uint64_t address) const;

    /// The block's latest test of a flag that could be meant to follow the earlier access.
    std::optional<FlagTest> flagTestAfter(const LaneAccess &earlier, const sim::Block &block) const;

    /// A time before which all accesses of threads as near as the recorded access's come before the warp's.
    LogicalTime releaseClockTowards(const LaneAccess &earlier, const sim::Block &block, unsigned warp) const;

    /// Whether orderOf() says the same for any lane of one warp and the same lane of another.
    bool treatsLanesAlike(const sim::Block &block) const
    {
        return m_blocks[block].views.empty() && m_blocks[block].polls.empty();
    }

private:
    struct WarpClocks
    {
        LogicalTime wholeMeeting = 0;
        std::vector<std::array<LogicalTime, warpSize>>
            meetings;                                       ///< Of any two lanes. Empty if all were whole.
        std::array<LogicalTime, warpSize> latestMeetings{}; ///< Of each lane, besides the whole ones.

        LogicalTime metBy(unsigned lane, unsigned other) const
        {
            return meetings.empty() ? wholeMeeting : std::max(wholeMeeting, meetings[lane][other]);
        }
    };

    struct Fence
    {
        LogicalTime made = 0;
        ReleaseClock releaseClock;
    };

    /// A thread's latest fence of any scope, and its latest for the whole device.
    struct Fences
    {
        Fence near;
        Fence far;
    };

    /// What a thread knows through flags.
    struct View
    {
        AcquiredChannels observed;
        AcquiredChannels acquired;
        FenceScope fenced =
            FenceScope::None; ///< Since the last barrier, which acquires what all had observed.

        void add(const View &other);
    };

    struct Poll
    {
        std::uint64_t address = 0;
        LogicalTime time = 0;
    };

    /// The lists by thread are empty until they are needed.
    struct BlockClocks
    {
        LogicalTime barrier = 0;
        std::vector<WarpClocks> warps;
        std::vector<Fences> fences;
        std::vector<View> views;
        std::vector<Poll> polls;
        View commonView; ///< What all had at the last barrier.
        std::optional<FlagTest> flagTest;
    };

    static ReleaseClock releaseClockOf(const BlockClocks &clocks, unsigned thread, LogicalTime time);
    static void meetInPart(WarpClocks &warp, LaneMask lanes, LogicalTime time);
    static void shareFences(BlockClocks &clocks, const std::vector<unsigned> &threads, LogicalTime since,
                            LogicalTime time);
    AccessOrder acquiredOrderOf(const LaneAccess &earlier, const BlockClocks &clocks, unsigned thread) const;
    void arrive(const Context &context, LaneMask lanes, const SyncFlag &barrier, FenceScope scope);
    void release(const sim::Block &block, unsigned thread, const SyncFlag &flag, const Fences &fences);
    void releaseByStore(const Context &context, const MemoryAccess &memoryAccess,
                        const WarpAccess &warpAccess);
    void notePoll(const Context &context, const MemoryAccess &memoryAccess);
    void observe(const sim::Block &block, unsigned thread, const SyncFlag &flag, FenceScope acquiring);

    LogicalTime m_now = 0;
    LogicalTime m_launchStart = 0;
    PerBlock<BlockClocks> m_blocks;
    SyncChannels m_channels;
};

} // namespace warpglass::analysis
