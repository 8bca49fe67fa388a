#pragma once

#include "core/cuda/Staging.h"
#include "core/model/Device.h"

namespace warpglass::cuda {

Result<std::uint64_t> freeMemoryOf(const PrimaryContext &context);

Result<std::unique_ptr<Allocation>> allocateMemory(const std::shared_ptr<PrimaryContext> &context,
                                                   std::shared_ptr<Staging> staging,
                                                   const AllocationRequest &request);

/// Memory that something else owns, such as a module's variable.
std::unique_ptr<Allocation> viewMemory(std::shared_ptr<PrimaryContext> context, CUdeviceptr start,
                                       std::size_t size);

} // namespace warpglass::cuda
