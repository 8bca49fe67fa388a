#pragma once

#include "core/model/DeviceInfo.h"

namespace warpglass {

/// What `warpglass devices --calibrate` wrote to resources/calibration/KEY.toml, if there is such a file.
std::optional<Calibration> measuredCalibration(std::string_view key);

/// A measured GPU's costs, scaled by the data sheets of the two.
Calibration scaledCalibration(const GpuProfile &measured, const DeviceInfo &gpu);

} // namespace warpglass
