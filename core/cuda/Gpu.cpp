#include "core/cuda/Gpu.h"

#include "core/base/Wording.h"
#include "core/cuda/GpuMemory.h"
#include "core/cuda/GpuModule.h"
#include "core/cuda/GpuViews.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::cuda {

Gpu::Gpu(DeviceInfo info, std::shared_ptr<PrimaryContext> context)
    : m_info(std::move(info))
    , m_context(std::move(context))
    , m_staging(std::make_shared<Staging>(m_context))
{}

Result<std::uint64_t> Gpu::freeMemory() const
{
    const CurrentContext driver(*m_context);
    std::size_t free = 0;
    std::size_t total = 0;
    WARPGLASS_TRY(driver->check(driver->memGetInfo(&free, &total), "read the GPU's free memory"));
    return free;
}

Result<std::unique_ptr<Allocation>> Gpu::allocate(const AllocationRequest &request)
{
    const CurrentContext driver(*m_context);
    CUdeviceptr start = 0;
    // The driver refuses to allocate nothing, but an empty buffer needs an address too.
    const CUresult status = driver->memAlloc(&start, std::max<std::size_t>(request.bytes, 1));
    if (status != CUDA_SUCCESS) {
        const std::string action = fmt::format(
            "allocate {} for {} on the GPU, which has {} free", bytesText(request.bytes),
            request.name.empty() ? "a buffer" : request.name, bytesText(freeMemory().value_or(0)));
        return fail(driver->check(status, action).error());
    }
    return allocationAt(m_staging, start, request.bytes, MemoryHandle(m_context, start));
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
