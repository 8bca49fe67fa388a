#pragma once

#include "core/cuda/DriverApi.h"
#include "core/model/Device.h"

namespace warpglass::cuda {

/// What the kernel did wrong, if it is to blame for `status`. `errorOutput` is what the driver wrote to
/// standard error meanwhile, and `image` names the user's files.
std::optional<Finding> faultOf(CUresult status, std::string_view errorOutput, const ModuleImage &image);

} // namespace warpglass::cuda
