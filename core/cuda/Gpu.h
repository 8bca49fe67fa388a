#pragma once

#include "core/cuda/Staging.h"
#include "core/model/Device.h"

namespace warpglass::cuda {

/// What openGpu() gives. Only code that needs the driver itself has to know it.
class Gpu : public Device
{
public:
    Gpu(DeviceInfo info, std::shared_ptr<PrimaryContext> context);

    const DeviceInfo &info() const override { return m_info; }
    Result<std::uint64_t> freeMemory() const override;
    Result<std::unique_ptr<Allocation>> allocate(const AllocationRequest &request) override;
    Result<std::unique_ptr<Module>> load(const ModuleImage &image) override;
    Result<std::unique_ptr<DeviceView>> createView(const BufferView &view,
                                                   const Allocation &allocation) override;

    const std::shared_ptr<PrimaryContext> &context() const { return m_context; }

private:
    DeviceInfo m_info;
    std::shared_ptr<PrimaryContext> m_context;
    std::shared_ptr<Staging> m_staging;
};

} // namespace warpglass::cuda
