#pragma once

#include "core/estimate/LaunchPlan.h"
#include "core/model/Calibration.h"

/// How the times of parts that work side by side make up a whole.
///
/// If they overlapped perfectly the longest would be the whole, and if not at all their sum. Work comes in
/// bursts, so it lies between. The model takes the cube root of the sum of the cubes.
namespace warpglass::estimate {

/// For a block that runs alone, from the time of its slowest warp and from what it asks of the
/// multiprocessor.
double soloTime(double latency, const BottleneckTimes &demand);

/// The blocks of a launch, as far as they ran.
struct BlockTotals
{
    std::uint64_t count = 0;
    BottleneckTimes demand;
    double soloTime = 0;
    double longestSoloTime = 0;
    double squaredIssueTime = 0; ///< For the spread of the blocks' work.
};

struct GridTime
{
    BottleneckTimes parts;
    double busiestPart = 0; ///< On the whole GPU.
};

/// Without the launch itself. `device` is what the grid asks of the parts that all multiprocessors share.
GridTime gridTime(const LaunchPlan &plan, const BlockTotals &blocks, BottleneckTimes device,
                  const Calibration &costs);

} // namespace warpglass::estimate
