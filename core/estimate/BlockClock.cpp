#include "core/estimate/BlockClock.h"

#include <algorithm>
#include <cmath>

namespace warpglass::estimate {
namespace {

/// One warp gets a pass over the banks half as often as several do together.
constexpr double warpsPerWavefront = 2;

} // namespace

void BlockClock::start(const MachineCode &code, const Calibration &costs, std::size_t warps)
{
    m_code = &code;
    m_costs = &costs;
    m_warps.resize(warps);
    for (WarpClock &warp : m_warps) {
        warp = {.registers = std::move(warp.registers)};
        warp.registers.assign(code.registerCount, 0);
    }
    m_phase = 0;
    m_phaseStart = 0;
    m_demand = {};
    m_savings = {};
    m_totals = {};
}

void BlockClock::issue(WarpClock &warp, const MachineInstruction &instruction, InstructionTally &tally)
{
    const InstructionCost &cost = instruction.cost;
    double start = 0;
    for (const std::uint32_t reg : instruction.sources) {
        start = std::max(start, warp.registers[reg]);
    }
    double latency = cost.latency;
    if (!cost.isFree()) {
        double &pipe = warp.pipes[instruction.isAccess ? Bottleneck::L1 : instruction.pipe];
        start = std::max({start, warp.now, pipe});
        pipe = start + instruction.pipeTime;
        if (instruction.isAccess) {
            pipe = std::max(pipe, start + std::exchange(tally.busy, 0));
            latency = std::exchange(tally.latency, 0) * instruction.latencyShare;
        }
        const double issuing = schedulersPerMultiprocessor * cost.demand[Bottleneck::Issue];
        const double next = start + (cost.stalls ? std::max(latency, issuing) : issuing);
        tally.blame[Bottleneck::Latency] += next - std::exchange(warp.now, next);
    }
    for (const std::uint32_t reg : instruction.targets) {
        warp.registers[reg] = start + latency;
    }
}

void BlockClock::advance(unsigned warp, const Segment *next, std::span<InstructionTally> tallies)
{
    WarpClock &clock = m_warps[warp];
    if (const Segment *ran = std::exchange(clock.segment, next)) {
        m_demand.add(ran->demand);
        for (const std::uint32_t index : ran->instructions) {
            issue(clock, m_code->instructions[index], tallies[index]);
        }
    }
}

Requester BlockClock::requester(const sim::Block &block, unsigned warp)
{
    return {block.number, m_phase, static_cast<std::uint8_t>(warp), m_warps[warp].fills};
}

void BlockClock::addAccess(unsigned warp, const AccessTime &time, InstructionTally &tally)
{
    const double busy = std::max(warpsPerWavefront * time.busy, time.port);
    const double least = std::max(warpsPerWavefront * time.leastBusy, time.leastPort);
    tally.latency =
        std::max(tally.latency, time.latency + busy - warpsPerWavefront * (*m_costs)[Cost::Wavefront]);
    tally.busy += busy;
    tally.blame[time.store] += time.busy;
    m_demand[time.store] += time.busy;
    m_demand[Bottleneck::L2] += time.port;

    const Scenario cure = time.store == Bottleneck::SharedMemory ? WithoutBankConflicts : FullyCoalesced;
    m_savings[cure][time.store] += time.busy - time.leastBusy;
    m_savings[cure][Bottleneck::L2] += time.port - time.leastPort;
    m_warps[warp].saved[cure] += busy - least;
}

/// Returns the time at which it ends.
double BlockClock::endPhase()
{
    double end = m_phaseStart;
    for (std::size_t scenario = 0; scenario < ScenarioCount; ++scenario) {
        double latency = 0;
        for (WarpClock &warp : m_warps) {
            latency = std::max(latency, warp.now - std::exchange(warp.saved[scenario], 0) - m_phaseStart);
        }
        BottleneckTimes demand = m_demand;
        demand.add(std::exchange(m_savings[scenario], {}), -1);
        const double time = soloTime(latency, demand);
        m_totals[scenario].demand.add(demand);
        m_totals[scenario].soloTime += time;
        end += scenario == AsItIs ? time : 0;
    }
    m_demand = {};
    ++m_phase;
    m_phaseStart = end;
    return end;
}

void BlockClock::passBarrier(std::uint32_t warps, bool isForAll)
{
    double release = isForAll ? endPhase() : 0;
    for (const unsigned warp : sim::LanesOf(warps)) {
        release = std::max(release, m_warps[warp].now);
    }
    release += (*m_costs)[Cost::BarrierLatency] + (sim::laneCount(warps) - 1.0) * (*m_costs)[Cost::Barrier];
    for (const unsigned warp : sim::LanesOf(warps)) {
        m_warps[warp].now = release;
    }
}

void BlockClock::finish(ByScenario<BlockTotals> &totals)
{
    endPhase();
    for (std::size_t scenario = 0; scenario < ScenarioCount; ++scenario) {
        BlockTotals &total = totals[scenario];
        ++total.count;
        total.demand.add(m_totals[scenario].demand);
        total.squaredIssueTime += std::pow(m_totals[scenario].demand[Bottleneck::Issue], 2);
        total.soloTime += m_totals[scenario].soloTime;
        total.longestSoloTime = std::max(total.longestSoloTime, m_totals[scenario].soloTime);
    }
}

} // namespace warpglass::estimate
