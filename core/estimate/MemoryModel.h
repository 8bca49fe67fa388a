#pragma once

#include "core/analysis/profile/AccessCost.h"
#include "core/estimate/CacheModel.h"
#include "core/estimate/MachineCode.h"

namespace warpglass::estimate {

/// What one access takes of its own multiprocessor and warp.
struct AccessTime
{
    double latency = 0;
    Bottleneck store = Bottleneck::L1; ///< Or Bottleneck::SharedMemory.
    double busy = 0;                   ///< The time of that store,
    double leastBusy = 0;              ///< and what it would be with the lanes in the best places.
    double port = 0;                   ///< Likewise for the way to L2.
    double leastPort = 0;
};

/// The last access of an instruction. Most of them repeat one pattern, from one warp to the next.
struct AccessPattern
{
    sim::Row steps{};
    sim::LaneMask lanes = 0;
    std::uint64_t first = 0;
    std::vector<LineRequest> lines;
    double leastSectors = 0; ///< That could hold its bytes.
    AccessTime inL1;
    analysis::AccessCostCache banks;
};

/// Prices accesses, and adds up what they take of the parts that the whole GPU shares.
class MemoryModel
{
public:
    explicit MemoryModel(const Calibration &costs)
        : m_costs(costs)
    {}

    void beginLaunch(const LaunchPlan &plan);

    /// `blame` gets the instruction's share of L2, DRAM and contended atomics.
    AccessTime price(const sim::MemoryAccess &access, const MachineInstruction &instruction,
                     const Requester &requester, AccessPattern &pattern, BottleneckTimes &blame);

    /// The time of L2, of DRAM and of the most contended atomics, for the whole grid. It ends the launch.
    ByScenario<BottleneckTimes> deviceDemand(std::uint64_t simulatedBlocks);

private:
    /// The time of something at which atomics take turns.
    struct HotSpot
    {
        double time = 0;
        std::uint64_t lastBlock = UINT64_MAX;
        std::uint64_t blocks = 0;

        void add(double more, std::uint64_t block);
    };

    /// Of the blocks that ran.
    struct Traffic
    {
        double reads = 0; ///< These four are times.
        double writes = 0;
        double leastReads = 0;
        double leastWrites = 0;
        double scatteredFetches = 0;
        double requestedBytes = 0;
    };

    AccessTime priceShared(const sim::MemoryAccess &access, const MachineInstruction &instruction,
                           analysis::AccessCostCache &memo) const;
    AccessTime priceConstant(const sim::MemoryAccess &access) const;
    AccessTime priceL1(const sim::MemoryAccess &access, std::size_t lines) const;
    void follow(const sim::MemoryAccess &access, AccessPattern &pattern) const;
    void load(bool skipsL1, const Requester &requester, AccessTime &time, BottleneckTimes &blame);
    void write(double packets, AccessTime &time, BottleneckTimes &blame);
    void store(bool isLocal, AccessTime &time, BottleneckTimes &blame);
    void update(const sim::MemoryAccess &access, const MachineInstruction &instruction,
                const Requester &requester, AccessTime &time, BottleneckTimes &blame);

    const Calibration &m_costs;
    CacheModel m_caches;
    std::uint64_t m_blocks = 0;
    const AccessPattern *m_pattern = nullptr; ///< Of the present access.
    Traffic m_traffic;
    std::unordered_map<std::uint64_t, HotSpot> m_slices;
    std::unordered_map<std::uint64_t, HotSpot> m_floatLines;
};

} // namespace warpglass::estimate
