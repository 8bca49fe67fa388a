#include "core/cuda/Attributes.h"

#include "AttributeNames.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

namespace warpglass::cuda {
namespace {

/// Drivers come to know new attributes and drop old ones, so any may be missing.
class Attributes
{
public:
    Attributes(const DriverApi &api, CUdevice device)
        : m_api(api)
        , m_device(device)
    {}

    std::optional<std::uint32_t> find(CUdevice_attribute attribute) const
    {
        int value = 0;
        if (m_api.deviceGetAttribute(&value, attribute, m_device) != CUDA_SUCCESS) {
            return std::nullopt;
        }
        return static_cast<std::uint32_t>(value);
    }

    std::uint32_t number(CUdevice_attribute attribute) const { return find(attribute).value_or(0); }
    bool flag(CUdevice_attribute attribute) const { return number(attribute) != 0; }

    std::optional<std::uint64_t> hertz(CUdevice_attribute attribute) const
    {
        const std::uint64_t kilohertz = number(attribute);
        return kilohertz == 0 ? std::nullopt : std::optional(kilohertz * 1000);
    }

private:
    const DriverApi &m_api;
    CUdevice m_device;
};

DeviceLimits limitsOf(const Attributes &gpu)
{
    const std::uint32_t sharedBytes = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    const std::uint32_t optInBytes = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    return {
        .threadsPerBlock = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .block = {gpu.number(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                  gpu.number(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                  gpu.number(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
        .grid = {gpu.number(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                 gpu.number(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                 gpu.number(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
        .registersPerBlock = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
        .sharedBytesPerBlock = sharedBytes,
        .sharedBytesPerBlockOptIn = std::max(sharedBytes, optInBytes),
        .constantBytes = gpu.number(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
        .threadsPerMultiprocessor = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
        .blocksPerMultiprocessor = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
        .registersPerMultiprocessor = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
        .sharedBytesPerMultiprocessor = gpu.number(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        .reservedSharedBytesPerBlock = gpu.number(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
    };
}

/// No attribute tells. Every GPU since Volta has them but the small Turing chips, known only by name.
bool hasTensorCores(const DeviceInfo &info)
{
    constexpr std::array smallTurings{"GTX 16", "MX450", "MX550",  " T400",  " T500",
                                      " T550",  " T600", " T1000", " T1200", " T2000"};
    const auto isNamed = [&](const char *part) { return contains(info.name, part); };
    const bool isSmallTuring =
        info.computeCapability == Version{7, 5} && std::ranges::any_of(smallTurings, isNamed);
    return info.computeCapability.major >= 7 && !isSmallTuring;
}

DeviceFeatures featuresOf(const Attributes &gpu, const DeviceInfo &info, Version driver)
{
    return {
        .cuda12 = driver.major >= 12,
        .unifiedAddressing = gpu.flag(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING),
        .managedMemory = gpu.flag(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY),
        .managedPrefetch = gpu.flag(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS),
        .graphs = driver.major >= 10,
        .cooperativeLaunch = gpu.flag(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH),
        .memoryPools = gpu.flag(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED),
        .tensorCores = hasTensorCores(info),
    };
}

/// A driver that is newer than the headers of this build has attributes that are known only by their numbers.
std::vector<DeviceAttribute> everyAttribute(const DriverApi &api, CUdevice device)
{
    // The most that the enumeration can hold, whether its last name is 130 or 200.
    constexpr int lastAsked = 255;
    std::vector<DeviceAttribute> attributes;
    for (int number = 1; number <= lastAsked; ++number) {
        int value = 0;
        if (api.deviceGetAttribute(&value, static_cast<CUdevice_attribute>(number), device) == CUDA_SUCCESS) {
            const auto *named = std::ranges::find(attributeNames, number, &AttributeName::number);
            attributes.push_back(
                {named != attributeNames.end() ? named->name : fmt::format("NUMBER_{}", number), value});
        }
    }
    return attributes;
}

std::vector<int> peersOf(const DriverApi &api, CUdevice device)
{
    int count = 0;
    api.deviceGetCount(&count);
    std::vector<int> peers;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        CUdevice other = 0;
        int canAccess = 0;
        if (api.deviceGet(&other, ordinal) == CUDA_SUCCESS && other != device
            && api.deviceCanAccessPeer(&canAccess, device, other) == CUDA_SUCCESS && canAccess != 0) {
            peers.push_back(ordinal);
        }
    }
    return peers;
}

/// As NVML and nvidia-smi write a whole card's.
std::string uuidText(const CUuuid &uuid)
{
    const std::string digits = fmt::format("{:02x}", fmt::join(std::as_bytes(std::span(uuid.bytes)), ""));
    return fmt::format("GPU-{}-{}-{}-{}-{}", digits.substr(0, 8), digits.substr(8, 4), digits.substr(12, 4),
                       digits.substr(16, 4), digits.substr(20));
}

} // namespace

Result<DeviceInfo> readDeviceInfo(const DriverApi &api, int ordinal)
{
    const std::string action = fmt::format("query GPU {}", ordinal);
    CUdevice device = 0;
    std::array<char, 256> name{};
    CUuuid uuid{};
    std::size_t totalMemory = 0;
    WARPGLASS_TRY(api.check(api.deviceGet(&device, ordinal), action));
    WARPGLASS_TRY(api.check(api.deviceGetName(name.data(), name.size() - 1, device), action));
    WARPGLASS_TRY(api.check(api.deviceGetUuid(&uuid, device), action));
    WARPGLASS_TRY(api.check(api.deviceTotalMem(&totalMemory, device), action));

    const Attributes gpu(api, device);
    DeviceInfo info{
        .id = DeviceId::gpu(ordinal),
        .name = name.data(),
        .computeCapability = {static_cast<int>(gpu.number(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)),
                              static_cast<int>(gpu.number(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR))},
        .totalMemory = totalMemory,
        .multiprocessors = gpu.number(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .warpSize = gpu.number(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        .clockHertz = gpu.hertz(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
        .memoryClockHertz = gpu.hertz(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE),
        .memoryBusBits = gpu.find(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
        .l2Bytes = gpu.find(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        .uuid = uuidText(uuid),
        .exclusive = gpu.number(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT,
        .limits = limitsOf(gpu),
        .peers = peersOf(api, device),
        .attributes = everyAttribute(api, device),
    };
    info.features = featuresOf(gpu, info, api.version);
    return info;
}

} // namespace warpglass::cuda
