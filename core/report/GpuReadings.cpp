#include "core/report/GpuReadings.h"

#include <fmt/format.h>

#include <array>
#include <ranges>

namespace warpglass {

std::string GpuReading::text(const GpuStatus &status) const
{
    if (!(status.*value)) {
        return "not available";
    }
    const int decimals = unit == "GiB" ? 1 : 0;
    std::string words = fmt::format("{:.{}f}", *(status.*value) / perUnit, decimals);
    if (limit != nullptr && status.*limit) {
        words += fmt::format(" of {:.{}f}", *(status.*limit) / perUnit, decimals);
    }
    return fmt::format("{}{}{}", words, unit == "%" ? "" : " ", unit);
}

std::span<const GpuReading> gpuReadings()
{
    static constexpr auto readings = std::to_array<GpuReading>({
        {"load_percent", "Load", &GpuStatus::loadPercent, nullptr, "%"},
        {"memory_load_percent", "Memory load", &GpuStatus::memoryLoadPercent, nullptr, "%"},
        {"used_memory", "Memory in use", &GpuStatus::usedBytes, &GpuStatus::totalBytes, "GiB", 1 << 30},
        {"watts", "Power", &GpuStatus::watts, &GpuStatus::wattLimit, "W"},
        {"clock_hertz", "Clock", &GpuStatus::clockHertz, nullptr, "MHz", 1e6},
        {"memory_clock_hertz", "Memory clock", &GpuStatus::memoryClockHertz, nullptr, "MHz", 1e6},
        {"celsius", "Temperature", &GpuStatus::celsius, nullptr, "°C"},
        {"fan_percent", "Fan", &GpuStatus::fanPercent, nullptr, "%"},
    });
    return readings;
}

std::string throttlingText(const GpuStatus &status)
{
    if (!status.throttling) {
        return "not available";
    }
    return status.throttling->empty()
               ? "no"
               : fmt::format("by {}",
                             fmt::join(*status.throttling | std::views::transform(throttleText), " and "));
}

} // namespace warpglass
