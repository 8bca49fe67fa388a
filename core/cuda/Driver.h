#pragma once

#include "core/model/Device.h"

/// Real GPUs, through NVIDIA's driver. The driver is loaded when it is first needed, and may be missing.
namespace warpglass::cuda {

/// This computer's GPUs and driver, or why there are none. It creates no context on any GPU.
MachineInfo describeGpus();

/// Retains the GPU's primary context, which is released with the last thing made on the device.
Result<std::unique_ptr<Device>> openGpu(int ordinal);

} // namespace warpglass::cuda
