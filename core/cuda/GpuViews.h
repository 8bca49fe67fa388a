#pragma once

#include "core/cuda/PrimaryContext.h"
#include "core/model/Device.h"

namespace warpglass::cuda {

/// A texture object, a surface object or a tensor map of the memory at `start`.
Result<std::unique_ptr<DeviceView>> createGpuView(const std::shared_ptr<PrimaryContext> &context,
                                                  const BufferView &view, CUdeviceptr start);

} // namespace warpglass::cuda
