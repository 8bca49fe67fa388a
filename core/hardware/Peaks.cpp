#include "core/hardware/Peaks.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace warpglass {
namespace {

/// No attribute tells, so a generation that is not known here has no peak.
std::optional<std::uint32_t> lanesOf(Version capability)
{
    if (capability < Version{5, 0} || capability.major > 12) {
        return std::nullopt;
    }
    const bool isNarrow = capability == Version{6, 0} || capability.major == 7 || capability == Version{8, 0};
    return isNarrow ? 64 : 128;
}

/// Generation 3 sends 8 Gbit/s a lane, and 130 bits for every 128. The two before send 10 for every 8.
std::optional<double> rateOf(HostLink link)
{
    if (link.generation == 0 || link.lanes == 0) {
        return std::nullopt;
    }
    const double doublings = std::exp2(static_cast<double>(link.generation) - 1);
    const double laneBytes = link.generation < 3 ? 250e6 * doublings : 250e6 * doublings * 128 / 130;
    return laneBytes * link.lanes;
}

} // namespace

Peaks peaksOf(const DeviceInfo &gpu)
{
    Peaks peaks{.lanesPerMultiprocessor = lanesOf(gpu.computeCapability)};
    if (peaks.lanesPerMultiprocessor && gpu.clockHertz) {
        peaks.singleOperationsPerSecond =
            2.0 * *peaks.lanesPerMultiprocessor * gpu.multiprocessors * static_cast<double>(*gpu.clockHertz);
        if (const std::int32_t ratio = gpu.attribute("SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO").value_or(0);
            ratio > 0) {
            peaks.doubleOperationsPerSecond = *peaks.singleOperationsPerSecond / ratio;
        }
    }
    if (gpu.memoryClockHertz && gpu.memoryBusBits.value_or(0) > 0) {
        // The bus carries data on both edges of the clock.
        peaks.memoryBytesPerSecond =
            2.0 * static_cast<double>(*gpu.memoryClockHertz) * *gpu.memoryBusBits / 8;
    }
    if (gpu.hostLink) {
        peaks.linkBytesPerSecond = rateOf(*gpu.hostLink);
    }
    return peaks;
}

std::string rateText(double perSecond, std::string_view unit)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    std::size_t step = 0;
    for (; perSecond >= 999.5 && step + 1 < prefixes.size(); ++step) {
        perSecond /= 1000;
    }
    return fmt::format("{:.3g} {}{}", perSecond, prefixes[step], unit);
}

std::string percentText(double share)
{
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

} // namespace warpglass
