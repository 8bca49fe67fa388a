#include "core/sim/Simulator.h"

#include "core/hardware/GpuProfiles.h"
#include "core/platform/Host.h"
#include "core/sim/LoadedModule.h"

namespace warpglass::sim {
namespace {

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
