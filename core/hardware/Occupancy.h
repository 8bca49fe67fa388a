#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Launch.h"
#include "core/model/Signature.h"

namespace warpglass {

/// What a multiprocessor can run out of.
enum class OccupancyLimit : std::uint8_t { Warps, Registers, SharedMemory, Blocks, Barriers };

/// "warps", "registers", "shared_memory", "blocks" or "barriers".
std::string_view limitWord(OccupancyLimit limit);

/// "warp slots", "shared memory".
std::string_view limitText(OccupancyLimit limit);

/// How many blocks one resource has room for.
struct BlockLimit
{
    OccupancyLimit limit;
    std::uint32_t blocks = 0;
};

struct OccupancyPoint
{
    std::uint32_t threadsPerBlock = 0;
    std::uint32_t blocks = 0;
    double share = 0;
};

/// How much of one multiprocessor a launch can keep filled. That is a ceiling, not a measurement.
struct Occupancy
{
    KernelInfo kernel;
    LaunchShape shape;
    std::uint32_t blocks = 0; ///< Resident on one multiprocessor.
    std::uint32_t warps = 0;
    std::uint32_t mostWarps = 0;
    OccupancyLimit limitedBy = OccupancyLimit::Warps; ///< Of several that bind at once, the first.
    std::vector<BlockLimit> blockLimits;              ///< Only for resources that the kernel uses.

    /// The grid's blocks, over those that the whole device holds at once. Below 1, some of it stands idle.
    double waves = 0;

    /// For each multiple of a warp, with the same registers for a thread and shared memory for a block.
    std::vector<OccupancyPoint> curve;

    double share() const { return mostWarps == 0 ? 0 : static_cast<double>(warps) / mostWarps; }

    /// "50% (32 of 64 warps, in 4 blocks), limited by registers".
    std::string text() const;
};

/// Occupancy::blocks alone. 0 for a generation that the toolkit of this build does not know.
std::uint32_t residentBlocksOf(const KernelInfo &kernel, const LaunchShape &shape, const DeviceInfo &device);

/// Needs no GPU. Fails for a generation that the toolkit of this build does not know.
Result<Occupancy> occupancyOf(const KernelInfo &kernel, const LaunchShape &shape, const DeviceInfo &device);

} // namespace warpglass
