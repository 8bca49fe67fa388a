#pragma once

#include "core/cuda/PrimaryContext.h"
#include "core/model/Device.h"

namespace warpglass::cuda {

/// What loadModule() gives: a Module, and what measuring needs besides.
class GpuModule : public Module
{
public:
    /// Puts a launch into the default stream, and does not wait for it.
    virtual Result<> queue(const KernelCall &call) = 0;

    /// The driver's own count of the blocks that one multiprocessor holds.
    virtual Result<std::uint32_t> residentBlocks(const KernelCall &call) = 0;

    /// Whether the code uses printf or assert, and so makes the driver write to the standard streams.
    virtual bool canPrint() const = 0;

    /// Lets printf begin again. See PrintfGuard.h.
    virtual Result<> resetPrinting() = 0;
};

Result<std::unique_ptr<Module>> loadModule(const std::shared_ptr<PrimaryContext> &context,
                                           const ModuleImage &image);

} // namespace warpglass::cuda
