#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Finding.h"

#include <cstddef>
#include <string>
#include <vector>

namespace warpglass {

/// How many launches from kernels may be unfinished, unless the host asks for more.
constexpr std::uint32_t defaultPendingLaunches = 2048;

/// One launch as a device takes it.
struct KernelCall
{
    std::string symbol; ///< The kernel's name in the PTX.
    LaunchShape shape;
    std::vector<std::vector<std::byte>> arguments; ///< Each parameter's bytes; pointers are device addresses.
    bool cooperative = false; ///< All blocks are resident at once, so that the grid can synchronise.
    unsigned hostThreads = 0; ///< For the simulator. 0 takes one for each core.
    DeviceId device;          ///< Says which GPU the simulator stands for.
    LaunchId id;              ///< What findings call it.

    // For an observed run of a sample: the simulator leaves out the blocks before the one, and from the other
    // on.
    std::uint64_t firstBlock = 0;
    std::uint64_t endBlock = UINT64_MAX;

    // Only a whole program sets these.
    std::optional<Dim3> cluster; ///< In blocks. Without it, the kernel's `__cluster_dims__` hold.
    std::uint32_t maxPendingLaunches = defaultPendingLaunches;
};

enum class LaunchEnd {
    Finished,
    Faulted, ///< The findings say how.
    Halted,  ///< It was asked to stop.
};

/// Threads that had not finished when a launch was halted, and were all at one line.
struct RunningThreads
{
    SourceLocation location;
    std::uint64_t count = 0;
    ThreadCoordinates first;
    LaunchId launch;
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
};

} // namespace warpglass
