#include "core/estimate/MemoryModel.h"

#include "core/base/Multiples.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace warpglass::estimate {
namespace {

using sim::laneCount;
using sim::LanesOf;
using sim::MemoryAccess;
using Space = sim::address::Kind;

constexpr unsigned sectorsPerLine = lineBytes / sectorBytes;

/// The words of a warp's threads lie side by side in local memory.
std::uint64_t placeOf(const MemoryAccess &access, unsigned lane)
{
    const std::uint64_t address = access.addressOf(lane);
    return access.space == Space::Local ? sim::address::stackOffsetOf(address) / 4 * lineBytes + lane * 4
                                        : address;
}

/// Those with one address count too.
unsigned mostLanesOfOneBank(const MemoryAccess &access)
{
    std::array<std::uint8_t, bankCount> counts{};
    for (const unsigned lane : LanesOf(access.lanes)) {
        ++counts[access.addressOf(lane) / bankBytes % bankCount];
    }
    return std::ranges::max(counts);
}

void findLines(const MemoryAccess &access, std::vector<LineRequest> &lines)
{
    lines.clear();
    std::uint64_t seen = 0; // A Bloom filter, which saves most searches.
    for (const unsigned lane : LanesOf(access.lanes)) {
        const std::uint64_t place = placeOf(access, lane);
        const std::uint64_t line = place / lineBytes;
        auto found = lines.rbegin();
        if (lines.empty() || found->line != line) {
            const std::uint64_t bit = std::uint64_t{1} << (line * 0x9e3779b97f4a7c15 >> 58);
            found = (seen & bit) != 0
                        ? std::ranges::find(lines.rbegin(), lines.rend(), line, &LineRequest::line)
                        : lines.rend();
            seen |= bit;
        }
        LineRequest &request = found != lines.rend() ? *found : lines.emplace_back(LineRequest{line});
        request.sectors |= 1U << place / sectorBytes % sectorsPerLine;
        request.bytes += access.bytes;
    }
}

/// How many more passes an atomic needs for a line than one for each sector, and for its busiest sector.
std::pair<unsigned, unsigned> repeatsIn(const MemoryAccess &access, std::uint64_t line)
{
    std::array<std::uint8_t, bankCount> words{};
    for (const unsigned lane : LanesOf(access.lanes)) {
        const std::uint64_t address = access.addressOf(lane);
        words[address % lineBytes / bankBytes] += address / lineBytes == line ? 1 : 0;
    }
    unsigned all = 0;
    for (unsigned sector = 0; sector < sectorsPerLine; ++sector) {
        const auto ofSector =
            std::span(words).subspan(sector * sectorBytes / bankBytes, sectorBytes / bankBytes);
        all += std::max<unsigned>(std::ranges::max(ofSector), 1) - 1;
    }
    return {all, std::ranges::max(words) - 1};
}

/// Two of L2's slices take turns at each KiB, by 256 bytes.
std::uint64_t sliceOf(std::uint64_t line)
{
    return line / 8 * 2 + line / 2 % 2;
}

} // namespace

void MemoryModel::HotSpot::add(double more, std::uint64_t block)
{
    time += more;
    blocks += std::exchange(lastBlock, block) != block ? 1 : 0;
}

void MemoryModel::beginLaunch(const LaunchPlan &plan)
{
    m_caches.beginLaunch(plan);
    m_blocks = plan.blocks;
    m_traffic = {};
    m_slices.clear();
    m_floatLines.clear();
}

AccessTime MemoryModel::price(const MemoryAccess &access, const MachineInstruction &instruction,
                              const Requester &requester, AccessPattern &pattern, BottleneckTimes &blame)
{
    if (access.isShared()) {
        return priceShared(access, instruction, pattern.banks);
    }
    const bool isLocal = access.space == Space::Local;
    if (!access.isGlobal() && !isLocal) {
        return priceConstant(access);
    }
    follow(access, pattern);
    m_pattern = &pattern;
    AccessTime time = pattern.inL1;
    if (!isLocal) {
        m_caches.enter(access.region);
        m_traffic.requestedBytes += m_pattern->leastSectors * sectorBytes;
    }
    if (access.kind == AccessKind::Atomic) {
        update(access, instruction, requester, time, blame);
    } else if (access.kind == AccessKind::Write) {
        store(isLocal, time, blame);
    } else if (!isLocal) {
        load(instruction.skipsL1 || access.ordering != sim::Ordering::Plain, requester, time, blame);
    }
    return time;
}

/// An atomic takes a pass for each lane of a bank. One on floats is a loop, whose rounds have such passes.
AccessTime MemoryModel::priceShared(const MemoryAccess &access, const MachineInstruction &instruction,
                                    analysis::AccessCostCache &memo) const
{
    analysis::AccessCost cost;
    if (instruction.joinedBytes != 0) {
        MemoryAccess joined = access;
        joined.bytes = instruction.joinedBytes;
        joined.runLength = 0;
        cost = memo.costOf(joined);
    } else {
        cost = memo.costOf(access);
    }
    const double wavefront = m_costs[Cost::Wavefront];
    AccessTime time{m_costs[Cost::SharedLatency], Bottleneck::SharedMemory, cost.actual * wavefront,
                    cost.least * wavefront};
    if (access.kind != AccessKind::Atomic || instruction.isAggregated || instruction.countsLanes) {
        return time;
    }
    const double rounds = mostLanesOfOneBank(access);
    const double conflicts = time.busy - time.leastBusy;
    time.busy = rounds * wavefront;
    if (instruction.isFloatAtomic) {
        time.busy = rounds * (m_costs[Cost::SharedFloatAtomic] + conflicts / 2);
        time.latency = rounds * m_costs[Cost::SharedFloatAtomicLatency];
    }
    time.leastBusy = time.busy - conflicts;
    return time;
}

/// The constant cache serves one address at a time.
AccessTime MemoryModel::priceConstant(const MemoryAccess &access) const
{
    double busy = 0;
    for (sim::LaneMask rest = access.lanes; rest != 0; rest &= ~lanesLikeFirst(access.steps, rest)) {
        busy += m_costs[Cost::Wavefront];
    }
    return {.latency = m_costs[Cost::SharedLatency], .busy = busy, .leastBusy = busy};
}

/// L1 keeps its data in the same banks as shared memory, and looks up a few lines at a time.
AccessTime MemoryModel::priceL1(const MemoryAccess &access, std::size_t lines) const
{
    analysis::AccessCost banks{1, 1};
    if (access.space != Space::Local) {
        MemoryAccess inBanks = access;
        inBanks.space = Space::Shared;
        banks = analysis::costOf(inBanks);
    }
    const double lookups = static_cast<double>(lines) * m_costs[Cost::L1Line];
    return {.latency = m_costs[Cost::L1Latency],
            .busy = std::max(banks.actual * m_costs[Cost::Wavefront], lookups),
            .leastBusy = banks.least * m_costs[Cost::Wavefront]};
}

void MemoryModel::follow(const MemoryAccess &access, AccessPattern &pattern) const
{
    const std::uint64_t first = placeOf(access, sim::firstLane(access.lanes));
    const std::uint64_t before = std::exchange(pattern.first, first);
    if (access.lanes == pattern.lanes && (first - before) % lineBytes == 0 && access.steps == pattern.steps) {
        for (LineRequest &request : pattern.lines) {
            request.line += first / lineBytes - before / lineBytes;
        }
        return;
    }
    pattern.lanes = access.lanes;
    pattern.steps = access.steps;
    findLines(access, pattern.lines);
    unsigned bytes = 0;
    for (const LineRequest &request : pattern.lines) {
        bytes += std::min(request.bytes, laneCount(request.sectors) * sectorBytes);
    }
    pattern.leastSectors = static_cast<double>(divideRoundingUp(bytes, sectorBytes));
    pattern.inL1 = priceL1(access, pattern.lines.size());
}

void MemoryModel::load(bool skipsL1, const Requester &requester, AccessTime &time, BottleneckTimes &blame)
{
    constexpr std::uint64_t linesNearby = 32;
    constexpr std::array latencies{Cost::L1Latency, Cost::L2Latency, Cost::DramLatency};
    MemoryLevel level = MemoryLevel::L1;
    double lines = 0;
    double sectors = 0;
    std::uint64_t previous = m_pattern->lines.front().line;
    for (const LineRequest &request : m_pattern->lines) {
        const CacheModel::Load served = m_caches.load(request, requester, skipsL1);
        level = std::max(level, served.level);
        lines += served.fromL2 != 0 ? 1 : 0;
        sectors += laneCount(served.fromL2);
        const bool isFar =
            request.line - std::exchange(previous, request.line) + linesNearby > 2 * linesNearby;
        m_traffic.scatteredFetches += isFar ? served.fetches : 0;
        blame[Bottleneck::Dram] += served.fetches * dramFetchBytes;
    }
    time.latency = m_costs[latencies[static_cast<std::size_t>(level)]];
    if (lines == 0) {
        return;
    }
    const double least = std::min(sectors, m_pattern->leastSectors);
    const double reading = std::max(sectors * m_costs[Cost::L2Sector], lines * m_costs[Cost::L2Line]);
    m_traffic.reads += reading;
    m_traffic.leastReads += least * m_costs[Cost::L2Sector];
    blame[Bottleneck::L2] += reading;
    time.port = std::max(lines, sectors / 2) * m_costs[Cost::PortRead];
    time.leastPort = least / 2 * m_costs[Cost::PortRead];
}

/// A write sends L2 a packet for each line, and one for each sector.
void MemoryModel::write(double packets, AccessTime &time, BottleneckTimes &blame)
{
    const double least =
        std::min(packets, m_pattern->leastSectors + std::ceil(m_pattern->leastSectors / sectorsPerLine));
    m_traffic.writes += packets * m_costs[Cost::L2Write];
    m_traffic.leastWrites += least * m_costs[Cost::L2Write];
    blame[Bottleneck::L2] += packets * m_costs[Cost::L2Write];
    time.port = packets * m_costs[Cost::PortWrite];
    time.leastPort = least * m_costs[Cost::PortWrite];
}

void MemoryModel::store(bool isLocal, AccessTime &time, BottleneckTimes &blame)
{
    double packets = 0;
    for (const LineRequest &request : m_pattern->lines) {
        packets += 1 + laneCount(request.sectors);
        blame[Bottleneck::Dram] += isLocal ? 0 : laneCount(m_caches.store(request)) * sectorBytes;
    }
    write(packets, time, blame);
}

/// Lanes with one address go to L2 in separate passes, and each slice of L2 does one pass at a time.
void MemoryModel::update(const MemoryAccess &access, const MachineInstruction &instruction,
                         const Requester &requester, AccessTime &time, BottleneckTimes &blame)
{
    constexpr double packetsOfLonePass = 1.45;
    double packets = 0;
    MemoryLevel level = MemoryLevel::L2;
    for (const LineRequest &request : m_pattern->lines) {
        const bool mayRepeat = request.bytes > access.bytes && !instruction.isAggregated;
        const auto [repeats, mostRepeats] = mayRepeat ? repeatsIn(access, request.line) : std::pair(0U, 0U);
        const double sectors = laneCount(request.sectors);
        packets += (sectors > 1 ? 1 + sectors : packetsOfLonePass) + repeats * packetsOfLonePass;
        const double turn = std::max(m_costs[Cost::Atomic], sectors * m_costs[Cost::AtomicSector])
                            + repeats * m_costs[Cost::Atomic];
        m_slices[sliceOf(request.line)].add(turn, requester.block);
        if (instruction.isFloatAtomic) {
            m_floatLines[request.line].add((1 + mostRepeats) * m_costs[Cost::FloatAtomic], requester.block);
        }
        blame[Bottleneck::Atomics] += turn;
        level = std::max(level, m_caches.load(request, requester, true).level);
        m_caches.store(request);
    }
    write(packets, time, blame);
    time.latency = m_costs[level == MemoryLevel::Dram ? Cost::DramLatency : Cost::L2Latency];
}

ByScenario<BottleneckTimes> MemoryModel::deviceDemand(std::uint64_t simulatedBlocks)
{
    const double scale = static_cast<double>(m_blocks) / static_cast<double>(simulatedBlocks);
    BottleneckTimes demand;
    for (const auto *spots : {&m_slices, &m_floatLines}) {
        for (const HotSpot &spot : *spots | std::views::values) {
            // Only an address that most of a sample uses is one that the other blocks use too.
            const double time = spot.time * (2 * spot.blocks >= simulatedBlocks ? scale : 1);
            demand[Bottleneck::Atomics] = std::max(demand[Bottleneck::Atomics], time);
        }
    }
    const double perByte = m_costs[Cost::DramFetch] / dramFetchBytes;
    const double bytes = m_caches.dramBytes(scale, m_costs[Cost::UnwrittenBytes]);
    const double scattered = std::min(m_traffic.scatteredFetches * scale, bytes / dramFetchBytes);
    demand[Bottleneck::Dram] =
        bytes * perByte + scattered * std::max(m_costs[Cost::ScatteredFetch] - m_costs[Cost::DramFetch], 0.0);
    demand[Bottleneck::L2] = scale * (m_traffic.reads + m_traffic.writes);

    BottleneckTimes coalesced = demand;
    coalesced[Bottleneck::Dram] = std::min(bytes, scale * m_traffic.requestedBytes) * perByte;
    coalesced[Bottleneck::L2] = scale * (m_traffic.leastReads + m_traffic.leastWrites);
    return {demand, demand, coalesced};
}

} // namespace warpglass::estimate
