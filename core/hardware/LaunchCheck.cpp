#include "core/hardware/LaunchCheck.h"

#include "core/base/Multiples.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpglass {
namespace {

Result<> checkExtent(std::string_view what, Dim3 extent, Dim3 limit)
{
    const std::array axes{std::pair('x', &Dim3::x), std::pair('y', &Dim3::y), std::pair('z', &Dim3::z)};
    for (const auto &[letter, axis] : axes) {
        if (extent.*axis == 0) {
            return fail(ErrorCode::BadLaunch,
                        fmt::format("The {} is 0 in {}, so no thread would run.", what, letter),
                        "Each dimension must be at least 1.");
        }
        if (extent.*axis > limit.*axis) {
            return fail(ErrorCode::BadLaunch,
                        fmt::format("The {} is {} in {}, but no GPU allows more than {}.", what,
                                    groupedText(extent.*axis), letter, groupedText(limit.*axis)),
                        fmt::format("Make the {} smaller in {}.", what, letter));
        }
    }
    return {};
}

/// Registers go to whole warps in lots of 256, out of one of a multiprocessor's four equal register files.
std::uint64_t threadsThatRegistersAllow(const KernelInfo &kernel, const DeviceInfo &device)
{
    constexpr std::uint64_t lot = 256;
    constexpr std::uint64_t files = 4;
    const std::uint64_t perWarp = roundUpTo(std::max(kernel.registers, 1U) * device.warpSize, lot);
    return device.limits.registersPerBlock / files / perWarp * files * device.warpSize;
}

Result<> checkThreads(std::uint64_t threads, const KernelInfo &kernel, const DeviceInfo &device)
{
    const auto refuse = [threads](const std::string &reason) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("A block has {}, but {}.", countText(threads, "thread"), reason),
                    "Use smaller blocks, and more of them.");
    };
    if (threads > device.limits.threadsPerBlock) {
        return refuse("no GPU allows more than " + groupedText(device.limits.threadsPerBlock));
    }
    if (kernel.maxThreadsPerBlock && threads > *kernel.maxThreadsPerBlock) {
        return refuse(
            fmt::format("the __launch_bounds__ of {} allow {}", kernel.name, *kernel.maxThreadsPerBlock));
    }
    if (const std::uint64_t allowed = threadsThatRegistersAllow(kernel, device); threads > allowed) {
        return refuse(
            fmt::format("at {} registers each there is room for only {}", kernel.registers, allowed));
    }
    return {};
}

} // namespace

Result<> checkLaunch(const LaunchShape &shape, const KernelInfo &kernel, const DeviceInfo &device)
{
    if (kernel.whyOmitted) {
        return fail(*kernel.whyOmitted);
    }
    // Too many threads is the better explanation where both apply, as with a block of 2048.
    if (shape.block.z <= device.limits.block.z) {
        WARPGLASS_TRY(checkThreads(shape.block.volume(), kernel, device));
    }
    WARPGLASS_TRY(checkExtent("block", shape.block, device.limits.block));
    WARPGLASS_TRY(checkExtent("grid", shape.grid, device.limits.grid));
    const std::uint64_t shared = std::uint64_t{shape.sharedBytes} + kernel.sharedBytes;
    if (shared > device.limits.sharedBytesPerBlockOptIn) {
        return fail(ErrorCode::BadLaunch,
                    fmt::format("A block needs {} of shared memory ({} static), but the limit of {} is {}.",
                                countText(shared, "byte"), groupedText(kernel.sharedBytes), device.name,
                                groupedText(device.limits.sharedBytesPerBlockOptIn)),
                    "Ask for less dynamic shared memory.");
    }
    return {};
}

} // namespace warpglass
