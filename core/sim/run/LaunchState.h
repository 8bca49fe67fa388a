#pragma once

#include "core/sim/Kernel.h"
#include "core/sim/Observer.h"
#include "core/sim/memory/Memory.h"
#include "core/sim/run/Block.h"
#include "core/sim/run/Cluster.h"
#include "core/sim/run/LaunchLog.h"

#include <atomic>
#include <mutex>

namespace warpglass::sim {

/// What the blocks of one launch share. Schedulers, one for each host thread, run them.
class LaunchState
{
public:
    /// The kernel has to be decoded for the observers' subscriptions. It, the memory and the observers
    /// must outlive the launch.
    static Result<std::unique_ptr<LaunchState>> prepare(const Kernel &kernel, Memory &memory, KernelCall call,
                                                        ObserverList observerList = {},
                                                        std::shared_ptr<const GridOrigin> origin = {});

    const Kernel &kernel() const { return m_kernel; }
    const KernelCall &call() const { return m_call; }
    Memory &memory() const { return m_memory; }
    const DeviceInfo &gpu() const { return m_gpu; }
    const ClusterGrid &clusterGrid() const { return m_clusterGrid; }

    /// Null for a grid that follows all earlier work, as one from the host does.
    const std::shared_ptr<const GridOrigin> &origin() const { return m_origin; }
    const ObserverList &observerList() const { return m_observerList; }
    void announceStart() { m_observerList.startLaunch(*this); }
    std::span<std::byte> argument(std::uint32_t number) { return m_call.arguments[number]; }

    unsigned hostThreads() const { return m_hostThreads; }

    /// How many blocks a GPU would hold at once.
    std::uint64_t residentLimit() const;

    /// A block's storage, which start() makes into one block of the grid after another.
    Block makeBlock() const;
    void start(Block &block, std::uint64_t position) const;
    Context contextFor(Block &block, PendingSums *sums);

    /// Guards the log and the heap.
    std::unique_lock<std::mutex> lock() { return std::unique_lock(m_mutex); }
    LaunchLog &log() { return m_log; }
    const LaunchLog &log() const { return m_log; }

    /// The output and the findings so far.
    LaunchOutcome outcome() const { return m_log.outcome(*this); }

    void record(const Fault &fault, const FaultingThreads &faulting);
    /// Ends the launch. After another fault, threads that wait in vain are only its consequence.
    void recordDeadlock(Finding finding);

    bool hasFaulted() const { return m_faulted; }

    /// Ends the launch, because it came to something that is not simulated.
    void refuse(Error error);
    const std::optional<Error> &refusal() const { return m_refusal; }

    /// Makes every scheduler stop soon.
    void end() { m_ended = true; }
    bool hasEnded() const { return m_ended; }

    /// All that running changes in a launch, for checkpoints.
    struct Snapshot
    {
        LaunchLog log;
        bool ended = false;
        bool faulted = false;
        std::optional<Error> refusal;
    };
    Snapshot save() const { return {m_log, m_ended, m_faulted, m_refusal}; }
    void restore(const Snapshot &snapshot);

private:
    LaunchState(const Kernel &kernel, Memory &memory, KernelCall call, ObserverList observerList);

    Result<> check() const;
    std::uint32_t sharedBytes() const;
    std::uint32_t valueOf(const FixedRow &row, unsigned warp, unsigned lane) const;
    std::uint32_t valueOf(const FixedRow &row, const Block &block) const;
    void place(Block &block, std::uint64_t position) const;

    const Kernel &m_kernel;
    Memory &m_memory;
    KernelCall m_call;
    const DeviceInfo &m_gpu; ///< The one that it stands for.
    ClusterGrid m_clusterGrid;
    std::shared_ptr<const GridOrigin> m_origin;
    ObserverList m_observerList;
    std::vector<Interest> m_interests;
    unsigned m_hostThreads = 1;
    std::vector<SharedRange> m_sharedRanges;
    std::vector<std::uint32_t> m_rowsOfBlock; ///< The fixed rows that differ from block to block.
    std::unique_ptr<Allocation> m_gridWorkspace;
    std::atomic<bool> m_ended = false;
    std::atomic<bool> m_faulted = false;
    alignas(64) std::mutex m_mutex;
    LaunchLog m_log;
    std::optional<Error> m_refusal;
};

} // namespace warpglass::sim
