#pragma once

#include "core/model/DeviceInfo.h"

namespace warpglass::experiment {

/// The TOML that docs/estimates.md describes.
std::string gpuProfileText(const GpuProfile &profile);

/// The simulator as the GPU that a file describes.
Result<DeviceId> loadGpuProfile(const std::string &path);

/// What `--device` takes: all that deviceNamed() does, and "sim:FILE.toml".
Result<std::optional<DeviceId>> loadDevice(std::string_view text);

} // namespace warpglass::experiment
