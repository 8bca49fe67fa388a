#pragma once

#include "core/model/Estimate.h"
#include "core/sim/run/LaunchState.h"

namespace warpglass::estimate {

/// How a launch's blocks fall on a GPU.
struct LaunchPlan
{
    explicit LaunchPlan(const sim::LaunchState &launch);

    std::uint64_t blocks = 0;
    std::uint64_t blocksOfBusiest = 0; ///< Of the multiprocessor that gets the most.
    std::uint64_t residentBlocks = 0;  ///< On that one at once.
    std::uint64_t blocksInFlight = 0;  ///< On the whole GPU.
    std::uint64_t blocksAtMost = 0;    ///< That it could hold.
    std::uint32_t warpsPerBlock = 0;
    double l1Bytes = 0; ///< What shared memory leaves of it.
    double l2Bytes = 0; ///< As far as it holds data that any multiprocessor may want.
};

/// The launch as it is, and as it would be without one kind of waste.
enum Scenario : std::uint8_t { AsItIs, WithoutBankConflicts, FullyCoalesced, ScenarioCount };

template <class T>
using ByScenario = std::array<T, ScenarioCount>;

} // namespace warpglass::estimate
