#include "core/sim/Simulator.h"

#include "core/hardware/GpuProfiles.h"
#include "core/platform/Host.h"
#include "core/sim/LoadedModule.h"
#include "core/sim/memory/Descriptors.h"

namespace warpglass::sim {
namespace {

/// The simulator reads texels and tensors where they are.
class SimulatedView : public DeviceView
{
public:
    explicit SimulatedView(std::span<const std::byte> argument, std::unique_ptr<Allocation> descriptor = {})
        : m_argument(argument.begin(), argument.end())
        , m_descriptor(std::move(descriptor))
    {}

    std::vector<std::byte> argument() const override { return m_argument; }

private:
    std::vector<std::byte> m_argument;
    std::unique_ptr<Allocation> m_descriptor;
};

class Simulator : public Device
{
public:
    const DeviceInfo &info() const override { return m_info; }
    Result<std::uint64_t> freeMemory() const override { return m_memory.freeBytes(); }

    Result<std::unique_ptr<Allocation>> allocate(const AllocationRequest &request) override
    {
        return m_memory.allocate(request);
    }

    Result<std::unique_ptr<Module>> load(const ModuleImage &image) override
    {
        return LoadedModule::load(m_memory, image);
    }

    Result<std::unique_ptr<DeviceView>> createView(const BufferView &view,
                                                   const Allocation &allocation) override
    {
        if (const auto *map = std::get_if<TensorMap>(&view)) {
            return std::make_unique<SimulatedView>(encodeTensorMap(*map, allocation.address()));
        }
        auto texture = createTexture(m_memory, std::get<TextureView>(view), allocation.address());
        WARPGLASS_TRY(texture);
        const DeviceAddress handle = (*texture)->address();
        return std::make_unique<SimulatedView>(std::as_bytes(std::span(&handle, 1)), std::move(*texture));
    }

private:
    DeviceInfo m_info = simulatorInfo();
    Memory m_memory;
};

} // namespace

DeviceInfo simulatorInfo()
{
    return withProfile({.totalMemory = platform::totalHostMemory(),
                        .freeMemory = platform::availableHostMemory(),
                        .features = {.cuda12 = true, .cooperativeLaunch = true}},
                       DeviceId::simulator());
}

std::unique_ptr<Device> openSimulator()
{
    return std::make_unique<Simulator>();
}

} // namespace warpglass::sim
