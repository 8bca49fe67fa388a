#include "core/cuda/Driver.h"

#include "core/cuda/Attributes.h"
#include "core/cuda/Gpu.h"
#include "core/cuda/Nvml.h"

namespace warpglass::cuda {
namespace {

Result<> initialize(const DriverApi &api)
{
    return api.check(api.init(0), "start CUDA");
}

Result<> listGpus(MachineInfo &machine)
{
    const auto api = DriverApi::load();
    WARPGLASS_TRY(api);
    machine.driver = api->version;
    WARPGLASS_TRY(initialize(*api));
    int count = 0;
    WARPGLASS_TRY(api->check(api->deviceGetCount(&count), "count the GPUs"));
    if (count == 0) {
        return api->check(CUDA_ERROR_NO_DEVICE, "find a GPU");
    }
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        auto info = readDeviceInfo(*api, ordinal);
        WARPGLASS_TRY(info);
        machine.devices.push_back(std::move(*info));
    }
    return {};
}

} // namespace

MachineInfo describeGpus()
{
    MachineInfo machine;
    if (const Result<> listed = listGpus(machine); !listed) {
        machine.cudaProblem = listed.error();
    }
    if (machine.devices.empty()) {
        return machine;
    }
    if (const auto nvml = Nvml::open()) {
        for (DeviceInfo &gpu : machine.devices) {
            gpu.uuid = (*nvml)->spellingOf(gpu.uuid);
            gpu.freeMemory = (*nvml)->freeMemory(gpu.uuid);
            gpu.hostLink = (*nvml)->hostLink(gpu.uuid);
        }
    }
    return machine;
}

Result<std::unique_ptr<Device>> openGpu(int ordinal)
{
    const auto api = DriverApi::load();
    WARPGLASS_TRY(api);
    WARPGLASS_TRY(initialize(*api));
    auto context = PrimaryContext::retain(*api, ordinal);
    WARPGLASS_TRY(context);
    auto info = readDeviceInfo(*api, ordinal);
    WARPGLASS_TRY(info);
    return std::make_unique<Gpu>(std::move(*info), std::move(*context));
}

} // namespace warpglass::cuda
