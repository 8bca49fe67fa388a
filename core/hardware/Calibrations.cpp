#include "core/hardware/Calibrations.h"

#include "core/hardware/Peaks.h"

#include <algorithm>

namespace warpglass {
namespace {

struct MeasuredCost
{
    std::string_view gpu;
    std::string_view key;
    double value;
};

constexpr auto measuredCosts = std::to_array<MeasuredCost>({
#include "MeasuredCosts.inc"
});

/// 1 if either is unknown.
template <class T>
double ratioOf(const std::optional<T> &part, const std::optional<T> &whole)
{
    return part && whole && *part > 0 && *whole > 0 ? static_cast<double>(*part) / static_cast<double>(*whole)
                                                    : 1;
}

double factorFor(CostScaling scaling, const DeviceInfo &measured, const DeviceInfo &gpu)
{
    const double clock = ratioOf(measured.clockHertz, gpu.clockHertz);
    switch (scaling) {
    case CostScaling::Clock:
        return clock;
    case CostScaling::AllClocks:
        return clock * measured.multiprocessors / gpu.multiprocessors;
    case CostScaling::Memory:
        return ratioOf(peaksOf(measured).memoryBytesPerSecond, peaksOf(gpu).memoryBytesPerSecond);
    case CostScaling::Link:
        return ratioOf(peaksOf(measured).linkBytesPerSecond, peaksOf(gpu).linkBytesPerSecond);
    case CostScaling::L2Size:
        return ratioOf(gpu.l2Bytes, measured.l2Bytes);
    case CostScaling::None:
        break;
    }
    return 1;
}

} // namespace

std::optional<Calibration> measuredCalibration(std::string_view key)
{
    Calibration calibration;
    for (const MeasuredCost &measured : measuredCosts) {
        const auto *info = std::ranges::find(costInfos(), measured.key, &CostInfo::key);
        if (measured.gpu == key && info != costInfos().end()) {
            calibration[info->cost] = measured.value;
            calibration.isMeasured = true;
        }
    }
    return calibration.isMeasured ? std::optional(calibration) : std::nullopt;
}

Calibration scaledCalibration(const GpuProfile &measured, const DeviceInfo &gpu)
{
    Calibration costs;
    for (const CostInfo &info : costInfos()) {
        costs[info.cost] = measured.calibration[info.cost] * factorFor(info.scaling, measured.gpu, gpu);
    }
    const Peaks from = peaksOf(measured.gpu);
    const Peaks to = peaksOf(gpu);
    const double whole = factorFor(CostScaling::AllClocks, measured.gpu, gpu);
    const double narrowerDoubles =
        ratioOf(from.doubleOperationsPerSecond, to.doubleOperationsPerSecond) / whole;
    costs[Cost::Float] *= ratioOf(from.lanesPerMultiprocessor, to.lanesPerMultiprocessor);
    costs[Cost::Double] *= narrowerDoubles;
    costs[Cost::DoubleLatency] = std::max(costs[Cost::DoubleLatency], 4 * costs[Cost::Double]);
    // The chips with few FP64 lanes also have smaller tensor cores.
    costs[Cost::Tensor] *= narrowerDoubles > 4 ? 2 : 1;
    costs[Cost::PageableIn] = std::max(costs[Cost::PageableIn], costs[Cost::PinnedIn]);
    costs[Cost::PageableOut] = std::max(costs[Cost::PageableOut], costs[Cost::PinnedOut]);
    return costs;
}

} // namespace warpglass
