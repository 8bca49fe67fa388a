#pragma once

#include "core/model/Counters.h"
#include "core/model/DeviceInfo.h"
#include "core/model/Finding.h"
#include "core/model/Timing.h"
#include "core/model/Trace.h"
#include "core/model/WrittenBytes.h"

#include <cstddef>
#include <string>
#include <vector>

namespace warpglass {

/// What `<<<grid, block, sharedBytes>>>` says.
struct LaunchShape
{
    Dim3 grid;
    Dim3 block;
    std::uint32_t sharedBytes = 0; ///< Dynamic shared memory.

    bool operator==(const LaunchShape &) const = default;
};

/// One launch as a device takes it.
struct KernelCall
{
    std::string symbol; ///< The kernel's name in the PTX.
    LaunchShape shape;
    std::vector<std::vector<std::byte>> arguments; ///< Each parameter's bytes; pointers are device addresses.
    bool cooperative = false;        ///< All blocks are resident at once, so that the grid can synchronise.
    unsigned hostThreads = 0;        ///< For the simulator. 0 takes one for each core.
    GpuModel model = GpuModel::H200; ///< The GPU that the simulator stands for.
};

enum class LaunchEnd {
    Finished,
    Faulted, ///< The findings say how.
    Halted,  ///< It was asked to stop.
};

/// Threads that had not finished when a launch was halted, and were all at one line.
struct RunningThreads
{
    int line = 0; ///< 0 if the PTX has no line information.
    std::uint64_t count = 0;
    Index3 block; ///< Of the first of them.
    Index3 thread;
};

/// How a launch that began came out. A kernel's fault is an outcome, not an Error.
struct LaunchOutcome
{
    LaunchEnd end = LaunchEnd::Finished;
    double milliseconds = 0; ///< The launch alone. On the simulator this is host time.
    std::string output;      ///< Device printf.
    bool outputCut = false;  ///< The kernel printed more than `output` holds.
    std::vector<Finding> findings;
    std::vector<RunningThreads> running; ///< After a halt. Those that only wait come last.

    // What Analyses ask for. A check's findings do not end a launch.
    std::vector<Finding> notes;
    std::optional<Profile> profile;
    std::optional<Trace> trace;
    std::vector<WrittenBytes> written; ///< From a check, for each of the job's buffers before any swap.

    std::optional<Timing> timing; ///< What Job::timing asks for.
};

} // namespace warpglass
