#pragma once

#include "core/model/Device.h"

namespace warpglass::sim {

constexpr std::uint32_t byteKernelThreads = 256; ///< In a block.

/// The kernels behind the device runtime's `cudaMemcpyAsync` and `cudaMemsetAsync`, if these images need
/// them.
std::optional<ModuleImage> deviceRuntimeImageFor(std::span<const ModuleImage *const> images);

} // namespace warpglass::sim
