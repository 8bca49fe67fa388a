#pragma once

#include "core/model/Dim3.h"
#include "core/model/ThreadId.h"
#include "core/sim/Lanes.h"
#include "core/sim/Limits.h"
#include "core/sim/Op.h"
#include "core/sim/run/AsyncOperation.h"

#include <span>
#include <vector>

/// The state of a running block. It is plain data, without pointers, so a copy is a checkpoint.
namespace warpglass::sim {

enum class WaitReason : std::uint8_t {
    Nothing,
    Turn,    ///< They were polling memory, and let the rest of the warp go first.
    Lanes,   ///< At a warp collective, for the lanes in their masks.
    Barrier, ///< At a block barrier, for the rest of the warp.
};

/// Lanes of one warp that are at the same op.
struct LaneGroup
{
    std::uint32_t pc = 0;
    LaneMask lanes = 0;
    WaitReason wait = WaitReason::Nothing;
    std::uint8_t barrier = 0;
};

/// A lane is in one group at most, so there are never more groups than lanes.
struct LaneGroupList
{
    std::uint32_t count = 0;
    std::array<LaneGroup, warpSize> groups;

    std::span<LaneGroup> all() { return {groups.data(), count}; }
    std::span<const LaneGroup> all() const { return {groups.data(), count}; }
};

/// How the threads at a barrier voted, for `__syncthreads_count` and its kin.
struct BarrierVotes
{
    std::uint32_t voters = 0;
    std::uint32_t ayes = 0;
};

/// How much stack the threads of a warp would have in use on a GPU.
struct GpuStack
{
    Row calleeBytes{};      ///< Of the unfinished calls, above the kernel's own frame.
    std::uint32_t peak = 0; ///< The most that any lane has needed.
    LaneMask overflowed = 0;
};

/// Bytes that one lane's `cp.async` has read, and that arrive in shared memory once they are waited for.
struct PendingCopy
{
    std::array<std::uint32_t, 4> data{};
    std::uint64_t source = 0;  ///< 0 unless all of the bytes came from there.
    std::uint32_t target = 0;  ///< A shared address.
    std::uint32_t barrier = 0; ///< The shared address of the mbarrier that tracks it, or 0.
    std::uint32_t commits = 0; ///< How many groups its lane has committed since.
    std::uint8_t bytes = 0;
    std::uint8_t lane = 0;
    bool isDue = false; ///< The phase of its mbarrier has ended.
};

/// A warp's lanes at `barrier.cluster`.
struct ClusterBarrierLanes
{
    LaneMask arrived = 0;  ///< In the present phase.
    LaneMask released = 0; ///< Their phase has ended, and they have yet to wait.
};

/// What a warp knows of its `wgmma`s, besides those that are pending.
struct WarpProducts
{
    std::uint32_t issued = 0;
    bool hasFenced = false;
    std::vector<std::uint32_t> serials; ///< For each accumulator, the product that last wrote it, or 0.
};

struct Warp
{
    LaneMask live = 0;
    std::uint32_t index = 0;
    std::uint32_t firstRow = 0; ///< In Block::registers.
    bool isWatched = false;     ///< An observer sets this while it needs to hear of every instruction.
    LaneGroupList ready;        ///< By falling pc, so the last is the next to run.
    LaneGroupList waiting;
    BarrierVotes votes;
    Row stackTop{};                  ///< In bytes.
    std::vector<Row> stack;          ///< Local memory: word w of a lane's stack is in row w.
    std::vector<PendingCopy> copies; ///< Oldest first.
    GpuStack gpuStack;
    ClusterBarrierLanes clusterBarrier;
    WarpProducts products;
};

/// The bytes that the present phase of an mbarrier has been told to expect, and those that copies have
/// brought.
struct TransactionCount
{
    std::uint32_t barrier = 0; ///< Its shared address.
    std::uint64_t expected = 0;
    std::uint64_t completed = 0;
};

struct Barrier
{
    std::uint32_t expectedWarps = 0; ///< 0 for all that have not finished.
    std::uint32_t arrivedWarps = 0;
    std::uint32_t heldWarps = 0; ///< One bit for each warp that waits here.
    BarrierVotes votes;
};

/// How many ops a block may run in loops and calls before the scheduler is asked again.
constexpr std::int32_t fullSlice = 8192;

/// Aligned so that it shares no cache line with what other host threads read.
struct alignas(128) Block
{
    Index3 index;
    std::uint64_t number = 0;        ///< Its place in the grid, with x running fastest.
    std::uint32_t residentIndex = 0; ///< Small, and unlike that of its scheduler's other blocks in flight.
    std::uint32_t clusterRank = 0;
    std::uint32_t clusterPhase = 0; ///< How often its cluster's barrier has completed.
    std::vector<Warp> warps;
    std::vector<Row> registers; ///< For each warp its predicates, and then Kernel::rowsPerWarp rows.
    std::vector<Row> shared;
    /// After those that a kernel can name comes one for each warpgroup.
    std::array<Barrier, limits::barriers + limits::warpgroups> barriers;
    std::uint32_t barriersInUse = 0; ///< One bit for each barrier that a warp has arrived at.

    std::uint32_t liveWarps = 0;     ///< A count.
    std::uint32_t runnableWarps = 0; ///< One bit for each live warp that is not held up.
    std::uint32_t currentWarp = 0;

    std::vector<AsyncOperation> asyncOperations; ///< Oldest first.
    std::vector<TransactionCount> transactions;
    std::int32_t slice = fullSlice;
    std::uint64_t clock = 0; ///< At the start of the slice.
    bool polled = false;     ///< In this slice it looked at something that another thread may change.
    // What it did since the scheduler last looked.
    /// It asked an mbarrier that lacks only bytes, or whose arrivals cannot hang on other clusters.
    bool waitedInVain = false;
    bool wrote = false;      ///< It changed memory other than its stacks.
    bool reachedOut = false; ///< It changed memory that other blocks see, or read the clock.

    void noteWrite(bool isShared)
    {
        wrote = true;
        reachedOut |= !isShared;
    }
};

inline ThreadId threadOf(const Block &block, unsigned warp, unsigned lane)
{
    return {block.number, warp * warpSize + lane};
}

/// The thread of a lane of the running warp.
inline ThreadId threadOf(const Context &context, unsigned lane)
{
    return threadOf(*context.block, context.warp->index, lane);
}

/// The `threadIdx` of a lane.
inline Index3 threadAt(Dim3 blockSize, unsigned warp, unsigned lane)
{
    const std::uint32_t number = warp * warpSize + lane;
    return {number % blockSize.x, number / blockSize.x % blockSize.y, number / blockSize.x / blockSize.y};
}

} // namespace warpglass::sim
