#pragma once

#include "core/analysis/Places.h"
#include "core/model/Job.h"
#include "core/sim/LoadedModule.h"

#include <functional>

namespace warpglass::debug {

using analysis::locationAt;
using sim::Context;
using sim::firstLane;
using sim::laneBit;
using sim::LaneMask;
using sim::LanesOf;
using sim::LineId;
using sim::MemoryAccess;
using sim::Op;
using sim::threadOf;
using sim::warpSize;

/// A job whose code and inputs are on the simulator, and that has not begun. What it refers to must outlive
/// those who are given it.
struct PreparedJob
{
    const Job &job;
    sim::LoadedModule &module;
    std::vector<analysis::WatchedBuffer> buffers; ///< The job's, before any swap.

    /// The call for a launch, with the addresses that its buffers have after the cursor's swaps.
    std::function<KernelCall(const JobLaunch &, const JobCursor &)> callFor;

    /// Makes the simulator call each buffer what the job does after those swaps.
    std::function<void(const JobCursor &)> nameAsSwapped;
};

} // namespace warpglass::debug
