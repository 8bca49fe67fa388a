#pragma once

#include "core/model/GpuStatus.h"

#include <span>

namespace warpglass {

/// How every printer and panel speaks of one of a GpuStatus's numbers.
struct GpuReading
{
    using Field = std::optional<double> GpuStatus::*;

    std::string_view key; ///< In JSON.
    std::string_view label;
    Field value = nullptr;
    Field limit = nullptr; ///< Null if it has none.
    std::string_view unit; ///< Of the value once it is divided by `perUnit`.
    double perUnit = 1;

    /// "120 of 700 W", or "not available".
    std::string text(const GpuStatus &status) const;
};

std::span<const GpuReading> gpuReadings();

/// "no", "by heat" or "not available".
std::string throttlingText(const GpuStatus &status);

} // namespace warpglass
