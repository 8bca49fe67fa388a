#pragma once

#include "core/cuda/Staging.h"
#include "core/model/Device.h"

namespace warpglass::cuda {

/// Without `ownership`, something else owns the memory, as a module does its variable.
std::unique_ptr<Allocation> allocationAt(std::shared_ptr<Staging> staging, CUdeviceptr start,
                                         std::size_t size, std::optional<MemoryHandle> ownership = {});

} // namespace warpglass::cuda
