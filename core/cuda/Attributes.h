#pragma once

#include "core/cuda/DriverApi.h"

namespace warpglass::cuda {

/// All that the driver says of a GPU without a context, so not its free memory.
Result<DeviceInfo> readDeviceInfo(const DriverApi &api, int ordinal);

} // namespace warpglass::cuda
