#pragma once

#include "core/analysis/races/Channels.h"

namespace warpglass::analysis {

/// A thread of the block has loaded a flag, and branched on it.
struct FlagTest
{
    Time time = 0;
    int line = 0;
    bool isShared = false;
    bool isPolled = false;
};

/// The happens-before relation: which accesses of a launch are sure to come before which, on any GPU and in
/// any run.
class Causality
{
public:
    void startLaunch();
    void startBlock(const sim::Block &block);
    void finishBlock(const sim::Block &block);

    Time now() const { return m_now; }

    /// There was too much synchronisation through memory to follow.
    bool isOverwhelmed() const { return m_channels.isFull(); }

    void arriveAtBarrier(const Context &context, const Op &op, const sim::SyncEvent &event);

    /// Returns whether the barrier was for the whole block.
    bool passBarrier(const sim::Block &block, const sim::SyncEvent &event);
    void meet(const Context &context, LaneMask lanes);
    void fence(const Context &context, LaneMask lanes, const Traits &traits);

    /// To be called after each volatile or atomic access.
    void communicate(const Context &context, const Touch &touch, const Deed &deed);

    /// Whether an earlier access is sure to come before what a thread of a block in flight does now.
    Order orderOf(const Witness &earlier, const sim::Block &block, unsigned warp, unsigned lane) const
    {
        const Deed &deed = earlier.deed;
        const BlockClocks &clocks = m_blocks[block];
        if (deed.block == block.number
            && (deed.time < clocks.barrier
                || (deed.warp == warp
                    && (earlier.lane == lane || deed.time < clocks.warps[warp].metBy(lane, earlier.lane))))) {
            return Order::Ordered;
        }
        return clocks.views.empty() ? Order::Unordered
                                    : acquiredOrderOf(earlier, clocks, warp * warpSize + lane);
    }

    /// What flags would say if each load of one acquired.
    Order observedOrderOf(const Witness &earlier, const sim::Block &block, unsigned thread) const;

    /// The block's latest test of a flag that could be meant to follow the earlier access.
    std::optional<FlagTest> flagTestAfter(const Witness &earlier, const sim::Block &block) const;

    /// A time before which all accesses of threads as near as the witness's come before the warp's.
    Time horizonTowards(const Witness &earlier, const sim::Block &block, unsigned warp) const;

    /// Whether orderOf() says the same for any lane of one warp and the same lane of another.
    bool treatsLanesAlike(const sim::Block &block) const { return m_blocks[block].views.empty(); }

private:
    struct WarpClocks
    {
        Time wholeMeeting = 0;
        std::vector<std::array<Time, warpSize>> meetings; ///< Of any two lanes. Empty if all were whole.
        std::array<Time, warpSize> latestMeetings{};      ///< Of each lane, besides the whole ones.

        Time metBy(unsigned lane, unsigned other) const
        {
            return meetings.empty() ? wholeMeeting : std::max(wholeMeeting, meetings[lane][other]);
        }
    };

    struct Fence
    {
        Time made = 0;
        Horizon horizon;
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
        Knowledge observed;
        Knowledge acquired;
        FenceScope fenced =
            FenceScope::None; ///< Since the last barrier, which acquires what all had observed.

        void add(const View &other);
    };

    /// The two lists by thread are empty until they are needed.
    struct BlockClocks
    {
        Time barrier = 0;
        std::vector<WarpClocks> warps;
        std::vector<Fences> fences;
        std::vector<View> views;
        View commonView; ///< What all had at the last barrier.
        std::optional<FlagTest> flagTest;
    };

    static Horizon horizonOf(const BlockClocks &clocks, unsigned thread, Time time);
    static void meetInPart(WarpClocks &warp, LaneMask lanes, Time time);
    static void shareFences(BlockClocks &clocks, const std::vector<unsigned> &threads, Time since, Time time);
    Order acquiredOrderOf(const Witness &earlier, const BlockClocks &clocks, unsigned thread) const;
    void release(const sim::Block &block, unsigned thread, const Flag &flag, const Fences &fences);
    void releaseByStore(const Context &context, const Touch &touch, const Deed &deed);
    void observe(const sim::Block &block, unsigned thread, const Flag &flag, FenceScope acquiring);

    Time m_now = 0;
    Time m_launchStart = 0;
    Seats<BlockClocks> m_blocks;
    Channels m_channels;
};

} // namespace warpglass::analysis
