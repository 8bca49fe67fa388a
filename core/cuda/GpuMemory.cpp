#include "core/cuda/GpuMemory.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::cuda {
namespace {

class GpuAllocation : public Allocation
{
public:
    GpuAllocation(std::shared_ptr<Staging> staging, CUdeviceptr start, std::size_t size,
                  std::optional<MemoryHandle> ownership)
        : m_staging(std::move(staging))
        , m_start(start)
        , m_size(size)
        , m_ownership(std::move(ownership))
    {}

    DeviceAddress address() const override { return DeviceAddress{m_start}; }
    std::size_t size() const override { return m_size; }

    Result<> write(std::span<const std::byte> from) override { return m_staging->write(m_start, from); }

    Result<> read(std::span<std::byte> to) const override { return m_staging->read(to, m_start); }

private:
    std::shared_ptr<Staging> m_staging;
    CUdeviceptr m_start;
    std::size_t m_size;
    std::optional<MemoryHandle> m_ownership;
};

} // namespace

Result<std::uint64_t> freeMemoryOf(const PrimaryContext &context)
{
    const CurrentContext driver(context);
    std::size_t free = 0;
    std::size_t total = 0;
    WARPGLASS_TRY(driver->check(driver->memGetInfo(&free, &total), "read the GPU's free memory"));
    return free;
}

Result<std::unique_ptr<Allocation>> allocateMemory(const std::shared_ptr<PrimaryContext> &context,
                                                   std::shared_ptr<Staging> staging,
                                                   const AllocationRequest &request)
{
    const CurrentContext driver(*context);
    CUdeviceptr start = 0;
    // The driver refuses to allocate nothing, but an empty buffer needs an address too.
    const CUresult status = driver->memAlloc(&start, std::max<std::size_t>(request.bytes, 1));
    if (status != CUDA_SUCCESS) {
        const std::string action = fmt::format(
            "allocate {} for {} on the GPU, which has {} free", bytesText(request.bytes),
            request.name.empty() ? "a buffer" : request.name, bytesText(freeMemoryOf(*context).value_or(0)));
        return fail(driver->check(status, action).error());
    }
    return std::make_unique<GpuAllocation>(std::move(staging), start, request.bytes,
                                           MemoryHandle(context, start));
}

std::unique_ptr<Allocation> viewMemory(std::shared_ptr<PrimaryContext> context, CUdeviceptr start,
                                       std::size_t size)
{
    return std::make_unique<GpuAllocation>(std::make_shared<Staging>(std::move(context)), start, size,
                                           std::nullopt);
}

} // namespace warpglass::cuda
