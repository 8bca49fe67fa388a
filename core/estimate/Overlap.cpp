#include "core/estimate/Overlap.h"

#include <algorithm>
#include <cmath>

namespace warpglass::estimate {
namespace {

double cube(double value)
{
    return value * value * value;
}

void keepLongest(BottleneckTimes &times, std::initializer_list<Bottleneck> group)
{
    const Bottleneck longest = std::ranges::max(group, {}, [&times](Bottleneck part) { return times[part]; });
    for (const Bottleneck part : group) {
        times[part] = part == longest ? times[part] : 0;
    }
}

/// The cube for each part that works apart from the others. Work passes through the parts of a group one
/// after the other, so only the slowest of those counts. L1 and shared memory are one part.
BottleneckTimes cubesOf(BottleneckTimes demand)
{
    using enum Bottleneck;
    keepLongest(demand, {Fp32, Issue, Integer, Fp64, SpecialFunctions, Tensor});
    keepLongest(demand, {L2, Dram, Atomics});
    const double store = demand[SharedMemory] + demand[L1];
    for (const BottleneckInfo &info : bottleneckInfos()) {
        double &time = demand[info.bottleneck];
        time = info.bottleneck == SharedMemory || info.bottleneck == L1 ? time * store * store : cube(time);
    }
    return demand;
}

BottleneckTimes scaled(const BottleneckTimes &times, double factor)
{
    BottleneckTimes result;
    result.add(times, factor);
    return result;
}

/// The whole, shared out by the cubes.
BottleneckTimes partsOf(const BottleneckTimes &cubes)
{
    const double sum = cubes.sum();
    return scaled(cubes, sum > 0 ? std::cbrt(sum) / sum : 0);
}

/// The work of the busiest multiprocessor over that of an average one. Blocks go to whichever has room, so
/// only those of the last wave fall by chance, and less unevenly than at random.
double imbalanceOf(const LaunchPlan &plan, const BlockTotals &blocks)
{
    constexpr double deviations = 1.7;
    const double sum = blocks.demand[Bottleneck::Issue];
    if (sum <= 0 || plan.blocks == 1) {
        return 1;
    }
    const double variance =
        std::max(static_cast<double>(blocks.count) * blocks.squaredIssueTime / (sum * sum) - 1, 0.0);
    return 1
           + deviations * std::sqrt(variance * static_cast<double>(plan.residentBlocks))
                 / static_cast<double>(plan.blocksOfBusiest);
}

} // namespace

double soloTime(double latency, const BottleneckTimes &demand)
{
    return std::cbrt(cube(latency) + cubesOf(demand).sum());
}

GridTime gridTime(const LaunchPlan &plan, const BlockTotals &blocks, BottleneckTimes device,
                  const Calibration &costs)
{
    const double share = 1 / static_cast<double>(blocks.count);
    const BottleneckTimes own = scaled(blocks.demand, share);
    const double solo = blocks.soloTime * share + costs[Cost::BlockLatency];
    const double latencyCube = std::max(cube(solo) - cubesOf(own).sum(), 0.0);

    device[Bottleneck::BlockStarts] = static_cast<double>(plan.blocks) * costs[Cost::BlockStart];
    BottleneckTimes ofBlock = scaled(device, 1 / static_cast<double>(plan.blocksOfBusiest));
    ofBlock[Bottleneck::L2] = std::max(ofBlock[Bottleneck::L2] - own[Bottleneck::L2], 0.0);
    ofBlock.add(own, imbalanceOf(plan, blocks));

    // The busiest multiprocessor has some full waves of blocks, and then the rest.
    const auto wave = [&](std::uint64_t residents) {
        BottleneckTimes cubes = cubesOf(scaled(ofBlock, static_cast<double>(residents)));
        cubes[Bottleneck::Latency] = residents != 0 ? latencyCube : 0;
        return partsOf(cubes);
    };
    const std::uint64_t fullWaves = plan.blocksOfBusiest / plan.residentBlocks;
    GridTime time{wave(plan.blocksOfBusiest % plan.residentBlocks)};
    time.parts.add(wave(plan.residentBlocks), static_cast<double>(fullWaves));

    // A block that takes far longer than the others leaves the GPU waiting for it.
    const double even = time.parts.sum();
    const double longest = blocks.longestSoloTime + costs[Cost::BlockLatency];
    time.parts[Bottleneck::Latency] +=
        std::cbrt(cube(even) + std::max(cube(longest) - cube(solo), 0.0)) - even;

    const double filled = static_cast<double>(plan.blocks) / static_cast<double>(plan.blocksAtMost);
    time.busiestPart = std::max(std::ranges::max(device.values), std::min(filled, 1.0) * time.parts.sum());
    return time;
}

} // namespace warpglass::estimate
