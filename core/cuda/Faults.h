#pragma once

#include "core/cuda/DriverApi.h"
#include "core/model/Finding.h"

namespace warpglass::cuda {

/// What the kernel did wrong, if it is to blame for `status`. `errorOutput` is what the driver wrote to
/// standard error meanwhile, and `sourceName` the user's file.
std::optional<Finding> faultOf(CUresult status, std::string_view errorOutput, std::string_view sourceName);

} // namespace warpglass::cuda
