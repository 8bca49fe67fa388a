#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/Launch.h"
#include "core/model/Signature.h"

namespace warpglass {

/// Explains the first limit of the device, or of the kernel, that a launch would pass.
Result<> checkLaunch(const LaunchShape &shape, const KernelInfo &kernel, const DeviceInfo &device);

} // namespace warpglass
