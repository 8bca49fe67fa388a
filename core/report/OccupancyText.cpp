#include "core/report/OccupancyText.h"

#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {

std::string needsText(const Occupancy &occupancy)
{
    const KernelInfo &kernel = occupancy.kernel;
    const std::uint64_t shared = std::uint64_t{kernel.sharedBytes} + occupancy.shape.sharedBytes;
    const std::string spills =
        kernel.spillStoreBytes + kernel.spillLoadBytes == 0
            ? "no spills"
            : fmt::format("{} spilled and {} reloaded", bytesText(kernel.spillStoreBytes),
                          bytesText(kernel.spillLoadBytes));
    return fmt::format("{} a thread, {}, {}", countText(kernel.registers, "register"), spills,
                       shared == 0 ? "no shared memory" : bytesText(shared) + " of shared memory a block");
}

std::string adviceText(const Occupancy &occupancy)
{
    if (occupancy.waves > 0 && occupancy.waves < 1) {
        return fmt::format("The grid has only {} of the blocks that the device could hold at once.",
                           percentText(occupancy.waves));
    }
    const auto best = std::ranges::max_element(occupancy.curve, {}, &OccupancyPoint::share);
    if (best != occupancy.curve.end() && best->share > occupancy.share()) {
        return fmt::format("Blocks of {} would reach {}, which is not always faster.",
                           countText(best->threadsPerBlock, "thread"), percentText(best->share));
    }
    return {};
}

} // namespace warpglass
