#pragma once

#include "core/model/DeviceInfo.h"

namespace warpglass {

/// What a GPU could do in theory, at its highest clocks. A rate is empty where a figure for it is missing.
struct Peaks
{
    std::optional<std::uint32_t> lanesPerMultiprocessor; ///< For single precision: its "CUDA cores".
    std::optional<double> singleOperationsPerSecond; ///< A fused multiply-add is two. Without tensor cores.
    std::optional<double> doubleOperationsPerSecond;
    std::optional<double> memoryBytesPerSecond;
    std::optional<double> linkBytesPerSecond; ///< Each way.
};

Peaks peaksOf(const DeviceInfo &gpu);

/// "4.81 TB/s" for the unit "B/s", and "66.9 TFLOP/s" for "FLOP/s".
std::string rateText(double perSecond, std::string_view unit);

/// "67%", or "2.5%" below a tenth.
std::string percentText(double share);

} // namespace warpglass
