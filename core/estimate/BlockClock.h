#pragma once

#include "core/estimate/MemoryModel.h"
#include "core/estimate/Overlap.h"

namespace warpglass::estimate {

/// What a launch has done at one instruction.
struct InstructionTally
{
    double latency = 0; ///< Of the access that it has just made,
    double busy = 0;    ///< and how long that holds up the warp's next one.
    BottleneckTimes blame;
    AccessPattern pattern;
};

/// Works out how long a block would take on a multiprocessor of its own.
///
/// Each warp issues in order, and has a scoreboard that says when each register is ready. A phase lasts from
/// one barrier to the next, and takes what its slowest warp and its demands on the multiprocessor make
/// together.
class BlockClock
{
public:
    void start(const MachineCode &code, const Calibration &costs, std::size_t warps);

    /// Times the segment that the warp has just run, now that its accesses are known, and notes its next.
    void advance(unsigned warp, const Segment *next, std::span<InstructionTally> tallies);

    Requester requester(const sim::Block &block, unsigned warp);
    void addAccess(unsigned warp, const AccessTime &time, InstructionTally &tally);

    /// `warps` has a bit for each warp that the barrier frees.
    void passBarrier(std::uint32_t warps, bool isForAll);

    void finish(ByScenario<BlockTotals> &totals);

private:
    struct WarpClock
    {
        double now = 0;
        const Segment *segment = nullptr;
        std::vector<double> registers;
        BottleneckTimes pipes;      ///< When each is free for this warp again.
        ByScenario<double> saved{}; ///< Of the phase's time.
        std::uint32_t fills = 0;
    };

    static void issue(WarpClock &warp, const MachineInstruction &instruction, InstructionTally &tally);
    double endPhase();

    const MachineCode *m_code = nullptr;
    const Calibration *m_costs = nullptr;
    std::vector<WarpClock> m_warps;
    std::uint32_t m_phase = 0;
    double m_phaseStart = 0;
    BottleneckTimes m_demand;              ///< Of the phase,
    ByScenario<BottleneckTimes> m_savings; ///< and what could be spared of it.
    ByScenario<BlockTotals> m_totals;      ///< Of the earlier phases.
};

} // namespace warpglass::estimate
