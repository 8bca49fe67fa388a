#include "core/hardware/Occupancy.h"

#include "core/base/Wording.h"

#include <cuda_occupancy.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpglass {
namespace {

struct LimitWords
{
    std::string_view word;
    std::string_view text;
};

/// In the order of OccupancyLimit.
constexpr std::array<LimitWords, 5> limitWords{{{"warps", "warp slots"},
                                                {"registers", "registers"},
                                                {"shared_memory", "shared memory"},
                                                {"blocks", "block slots"},
                                                {"barriers", "barriers"}}};

cudaOccDeviceProp calculatorPropertiesOf(const DeviceInfo &device)
{
    const DeviceLimits &limits = device.limits;
    cudaOccDeviceProp properties;
    properties.computeMajor = device.computeCapability.major;
    properties.computeMinor = device.computeCapability.minor;
    properties.maxThreadsPerBlock = static_cast<int>(limits.threadsPerBlock);
    properties.maxThreadsPerMultiprocessor = static_cast<int>(limits.threadsPerMultiprocessor);
    properties.regsPerBlock = static_cast<int>(limits.registersPerBlock);
    properties.regsPerMultiprocessor = static_cast<int>(limits.registersPerMultiprocessor);
    properties.warpSize = static_cast<int>(device.warpSize);
    properties.sharedMemPerBlock = limits.sharedBytesPerBlock;
    properties.sharedMemPerMultiprocessor = limits.sharedBytesPerMultiprocessor;
    properties.numSms = static_cast<int>(device.multiprocessors);
    properties.sharedMemPerBlockOptin = limits.sharedBytesPerBlockOptIn;
    properties.reservedSharedMemPerBlock = limits.reservedSharedBytesPerBlock;
    return properties;
}

std::optional<cudaOccResult> calculate(const KernelInfo &kernel, std::uint64_t threads,
                                       std::uint32_t dynamicBytes, const DeviceInfo &device)
{
    cudaOccFuncAttributes attributes;
    attributes.maxThreadsPerBlock =
        static_cast<int>(kernel.maxThreadsPerBlock.value_or(device.limits.threadsPerBlock));
    attributes.numRegs = static_cast<int>(kernel.registers);
    attributes.sharedSizeBytes = kernel.sharedBytes;
    attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    attributes.maxDynamicSharedSizeBytes = dynamicBytes;
    attributes.numBlockBarriers = static_cast<int>(kernel.barriers);
    const cudaOccDeviceProp properties = calculatorPropertiesOf(device);
    const cudaOccDeviceState state;
    cudaOccResult result{};
    const auto blockSize =
        static_cast<int>(std::min<std::uint64_t>(threads, device.limits.threadsPerBlock + 1));
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state, blockSize,
                                                dynamicBytes)
        != CUDA_OCC_SUCCESS) {
        return std::nullopt;
    }
    // The calculator leaves __launch_bounds__ to its caller.
    if (blockSize > attributes.maxThreadsPerBlock) {
        result.activeBlocksPerMultiprocessor = result.blockLimitWarps = 0;
    }
    return result;
}

std::vector<BlockLimit> blockLimitsOf(const cudaOccResult &result, bool usesSharedMemory,
                                      std::uint32_t barriers)
{
    using enum OccupancyLimit;
    std::vector<BlockLimit> blockLimits;
    const auto add = [&](OccupancyLimit limit, int blocks, bool isUsed) {
        const bool binds = blocks == result.activeBlocksPerMultiprocessor;
        if (blocks >= 0 && blocks != INT_MAX && (isUsed || binds)) {
            blockLimits.push_back({limit, static_cast<std::uint32_t>(blocks)});
        }
    };
    add(Warps, result.blockLimitWarps, true);
    add(Registers, result.blockLimitRegs, true);
    add(SharedMemory, result.blockLimitSharedMem, usesSharedMemory);
    add(Blocks, result.blockLimitBlocks, true);
    add(Barriers, result.blockLimitBarriers, barriers > 1);
    return blockLimits;
}

} // namespace

std::string_view limitWord(OccupancyLimit limit)
{
    return limitWords.at(static_cast<std::size_t>(limit)).word;
}

std::string_view limitText(OccupancyLimit limit)
{
    return limitWords.at(static_cast<std::size_t>(limit)).text;
}

std::string Occupancy::text() const
{
    return fmt::format("{:.0f}% ({} of {} warps, in {}){}", 100 * share(), warps, mostWarps,
                       countText(blocks, "block"),
                       warps == mostWarps ? "" : fmt::format(", limited by {}", limitText(limitedBy)));
}

std::uint32_t residentBlocksOf(const KernelInfo &kernel, const LaunchShape &shape, const DeviceInfo &device)
{
    const auto result = calculate(kernel, shape.block.volume(), shape.sharedBytes, device);
    return result ? static_cast<std::uint32_t>(result->activeBlocksPerMultiprocessor) : 0;
}

Result<Occupancy> occupancyOf(const KernelInfo &kernel, const LaunchShape &shape, const DeviceInfo &device)
{
    const auto result = calculate(kernel, shape.block.volume(), shape.sharedBytes, device);
    if (!result) {
        return fail(ErrorCode::Unsupported,
                    fmt::format("This build cannot work out occupancy for compute capability {}.",
                                toText(device.computeCapability)),
                    "Build Warpglass with a newer CUDA toolkit.");
    }
    Occupancy occupancy{
        .kernel = kernel,
        .shape = shape,
        .blocks = static_cast<std::uint32_t>(result->activeBlocksPerMultiprocessor),
        .mostWarps = device.limits.threadsPerMultiprocessor / device.warpSize,
        .blockLimits = blockLimitsOf(*result, kernel.sharedBytes + shape.sharedBytes > 0, kernel.barriers)};
    const auto warpsPerBlock = (shape.block.volume() + device.warpSize - 1) / device.warpSize;
    occupancy.warps = static_cast<std::uint32_t>(occupancy.blocks * warpsPerBlock);
    occupancy.limitedBy = std::ranges::min(occupancy.blockLimits, {}, &BlockLimit::blocks).limit;
    if (occupancy.blocks > 0) {
        occupancy.waves =
            static_cast<double>(shape.grid.volume()) / occupancy.blocks / device.multiprocessors;
    }
    for (std::uint32_t threads = device.warpSize; threads <= device.limits.threadsPerBlock;
         threads += device.warpSize) {
        const auto blocks = residentBlocksOf(kernel, {shape.grid, {threads}, shape.sharedBytes}, device);
        occupancy.curve.push_back(
            {threads, blocks,
             static_cast<double>(blocks * threads) / device.limits.threadsPerMultiprocessor});
    }
    return occupancy;
}

} // namespace warpglass
