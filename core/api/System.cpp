#include "core/api/States.h"
#include "core/base/Containers.h"
#include "core/cuda/Driver.h"

namespace warpglass::core {
namespace {

Version publicVersionOf(warpglass::Version version)
{
    return {version.major, version.minor};
}

} // namespace

DeviceInfo publicInfoOf(const warpglass::DeviceInfo &device)
{
    return {.ordinal = device.id.ordinal,
            .name = device.name,
            .computeCapability = publicVersionOf(device.computeCapability),
            .totalMemory = device.totalMemory,
            .freeMemory = device.freeMemory,
            .multiprocessors = device.multiprocessors,
            .warpSize = device.warpSize,
            .maxThreadsPerBlock = device.limits.threadsPerBlock,
            .maxSharedMemoryPerBlock = device.limits.sharedBytesPerBlockOptIn,
            .clockHertz = device.clockHertz,
            .l2CacheSize = device.l2Bytes,
            .unifiedAddressing = device.features.unifiedAddressing,
            .managedMemory = device.features.managedMemory,
            .supportsCuda12 = device.features.cuda12,
            .supportsGraphs = device.features.graphs,
            .supportsCooperativeLaunch = device.features.cooperativeLaunch,
            .supportsMemoryPools = device.features.memoryPools,
            .supportsTensorCores = device.features.tensorCores,
            .supportsManagedPrefetch = device.features.managedPrefetch};
}

SystemInfo systemInfo()
{
    SystemInfo system;
    const MachineInfo machine = cuda::describeGpus();
    system.gpus = mapped(machine.devices, publicInfoOf);
    if (machine.cudaProblem) {
        system.whyNoGpu = machine.cudaProblem->message();
    }
    if (machine.driver) {
        system.driver = publicVersionOf(*machine.driver);
    }
    if (const auto compilers = compile::installedCompilers()) {
        std::ranges::transform(*compilers, std::back_inserter(system.compilers), publicVersionOf,
                               &CompilerInfo::version);
    } else {
        system.whyNoCompiler = compilers.error().message();
    }
    return system;
}

} // namespace warpglass::core
