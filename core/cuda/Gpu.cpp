#include "core/cuda/Gpu.h"

#include "core/cuda/GpuMemory.h"
#include "core/cuda/GpuModule.h"
#include "core/cuda/GpuViews.h"

namespace warpglass::cuda {

Gpu::Gpu(DeviceInfo info, std::shared_ptr<PrimaryContext> context)
    : m_info(std::move(info))
    , m_context(std::move(context))
    , m_staging(std::make_shared<Staging>(m_context))
{}

Result<std::uint64_t> Gpu::freeMemory() const
{
    return freeMemoryOf(*m_context);
}

Result<std::unique_ptr<Allocation>> Gpu::allocate(const AllocationRequest &request)
{
    return allocateMemory(m_context, m_staging, request);
}

Result<std::unique_ptr<Module>> Gpu::load(const ModuleImage &image)
{
    return loadModule(m_context, image);
}

Result<std::unique_ptr<DeviceView>> Gpu::createView(const BufferView &view, const Allocation &allocation)
{
    return createGpuView(m_context, view, static_cast<CUdeviceptr>(allocation.address()));
}

} // namespace warpglass::cuda
