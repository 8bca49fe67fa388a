#include "core/cuda/GpuMemory.h"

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

std::unique_ptr<Allocation> allocationAt(std::shared_ptr<Staging> staging, CUdeviceptr start,
                                         std::size_t size, std::optional<MemoryHandle> ownership)
{
    return std::make_unique<GpuAllocation>(std::move(staging), start, size, std::move(ownership));
}

} // namespace warpglass::cuda
