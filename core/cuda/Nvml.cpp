#include "core/cuda/Nvml.h"

#include "core/platform/DynamicLibrary.h"
#include "core/platform/NvidiaFiles.h"

#include <algorithm>
#include <array>

namespace warpglass::cuda {
namespace {

// NVML comes with the driver, but nvml.h is a package of its own, so what is used is declared here.
using NvmlStatus = int;
using NvmlDevice = struct OpaqueNvmlDevice *;
constexpr NvmlStatus success = 0;
constexpr int coreSensor = 0;
constexpr int multiprocessorClock = 1;
constexpr int memoryClock = 2;
constexpr unsigned long long unknownBytes = ~0ULL;

struct NvmlMemory
{
    unsigned long long total = 0;
    unsigned long long free = 0;
    unsigned long long used = 0;
};

/// Keeps what the driver reserves out of `used`, as nvidia-smi does.
struct NvmlMemoryInDetail
{
    unsigned version = sizeof(NvmlMemoryInDetail) | 2U << 24;
    unsigned long long total = 0;
    unsigned long long reserved = 0;
    unsigned long long free = 0;
    unsigned long long used = 0;
};

struct NvmlUtilization
{
    unsigned gpu = 0;
    unsigned memory = 0;
};

struct NvmlProcess
{
    unsigned id = 0;
    unsigned long long bytes = 0;
    unsigned gpuInstance = 0;
    unsigned computeInstance = 0;
};

template <class T>
using Getter = NvmlStatus (*)(NvmlDevice, T *);
using SensorGetter = NvmlStatus (*)(NvmlDevice, int, unsigned *);
using ProcessGetter = NvmlStatus (*)(NvmlDevice, unsigned *, NvmlProcess *);

/// Nothing if the library lacks the function, does not know the GPU, or declines.
template <class T, class Function, class... Choice>
std::optional<T> ask(Function function, NvmlDevice gpu, Choice... choice)
{
    T value{};
    const bool isAnswered =
        function != nullptr && gpu != nullptr && function(gpu, choice..., &value) == success;
    return isAnswered ? std::optional(value) : std::nullopt;
}

/// The driver gives a UUID's bytes alone, and does not say whether they are a card's or a MIG instance's.
std::string asMigUuid(const std::string &uuid)
{
    return uuid.starts_with("GPU-") ? "MIG" + uuid.substr(3) : uuid;
}

std::optional<double> scaled(std::optional<unsigned> number, double factor = 1)
{
    return number ? std::optional(*number * factor) : std::nullopt;
}

std::vector<Throttle> throttlingOf(unsigned long long reasons)
{
    using enum Throttle;
    constexpr std::array masks{std::pair(Power, 0x04U), std::pair(Heat, 0x60U), std::pair(Hardware, 0x88U),
                               std::pair(Setting, 0x112U)};
    std::vector<Throttle> throttling;
    for (const auto &[reason, mask] : masks) {
        if ((reasons & mask) != 0) {
            throttling.push_back(reason);
        }
    }
    return throttling;
}

} // namespace

struct Nvml::Functions
{
    NvmlStatus (*init)() = nullptr;
    NvmlStatus (*shutdown)() = nullptr;
    NvmlStatus (*byUuid)(const char *, NvmlDevice *) = nullptr;
    NvmlStatus (*processName)(unsigned, char *, unsigned) = nullptr;
    Getter<NvmlDevice> parentOfInstance = nullptr;
    Getter<NvmlMemory> memory = nullptr;
    Getter<NvmlMemoryInDetail> memoryInDetail = nullptr;
    Getter<NvmlUtilization> load = nullptr;
    Getter<unsigned> milliwatts = nullptr;
    Getter<unsigned> milliwattLimit = nullptr;
    Getter<unsigned> fan = nullptr;
    Getter<unsigned> linkGeneration = nullptr;
    Getter<unsigned> linkLanes = nullptr;
    Getter<unsigned long long> throttleReasons = nullptr;
    SensorGetter celsius = nullptr;
    SensorGetter megahertz = nullptr;
    ProcessGetter computeProcesses = nullptr;
    ProcessGetter graphicsProcesses = nullptr;

    bool resolve(const platform::DynamicLibrary &library)
    {
        library.resolve("nvmlSystemGetProcessName", processName);
        library.resolve("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", parentOfInstance);
        library.resolve("nvmlDeviceGetMemoryInfo", memory);
        library.resolve("nvmlDeviceGetMemoryInfo_v2", memoryInDetail);
        library.resolve("nvmlDeviceGetUtilizationRates", load);
        library.resolve("nvmlDeviceGetPowerUsage", milliwatts);
        library.resolve("nvmlDeviceGetEnforcedPowerLimit", milliwattLimit);
        library.resolve("nvmlDeviceGetFanSpeed", fan);
        library.resolve("nvmlDeviceGetMaxPcieLinkGeneration", linkGeneration);
        library.resolve("nvmlDeviceGetMaxPcieLinkWidth", linkLanes);
        library.resolve("nvmlDeviceGetCurrentClocksThrottleReasons", throttleReasons);
        library.resolve("nvmlDeviceGetTemperature", celsius);
        library.resolve("nvmlDeviceGetClockInfo", megahertz);
        library.resolve("nvmlDeviceGetComputeRunningProcesses_v2", computeProcesses);
        library.resolve("nvmlDeviceGetGraphicsRunningProcesses_v2", graphicsProcesses);
        return library.resolve("nvmlInit_v2", init) && library.resolve("nvmlShutdown", shutdown)
               && library.resolve("nvmlDeviceGetHandleByUUID", byUuid);
    }

    NvmlDevice findExactly(const std::string &uuid) const
    {
        NvmlDevice gpu = nullptr;
        return byUuid(uuid.c_str(), &gpu) == success ? gpu : nullptr;
    }

    /// Null for a GPU that NVML does not know.
    NvmlDevice find(const std::string &uuid) const
    {
        NvmlDevice gpu = findExactly(uuid);
        return gpu != nullptr ? gpu : findExactly(asMigUuid(uuid));
    }

    /// Clocks, sensors and the link belong to the whole card, and NVML declines them for a MIG instance.
    NvmlDevice findCard(const std::string &uuid) const
    {
        NvmlDevice gpu = find(uuid);
        return ask<NvmlDevice>(parentOfInstance, gpu).value_or(gpu);
    }

    GpuProcess describe(const NvmlProcess &process) const
    {
        std::array<char, 256> name{};
        const bool isNamed =
            processName != nullptr && processName(process.id, name.data(), name.size() - 1) == success;
        return {process.id, isNamed ? name.data() : "",
                process.bytes == unknownBytes ? std::nullopt : std::optional<std::uint64_t>(process.bytes)};
    }

    std::optional<std::vector<GpuProcess>> processes(NvmlDevice gpu) const
    {
        constexpr unsigned mostProcesses = 1024;
        std::optional<std::vector<GpuProcess>> all;
        for (const ProcessGetter list : {computeProcesses, graphicsProcesses}) {
            std::vector<NvmlProcess> found(mostProcesses);
            unsigned count = mostProcesses;
            if (list == nullptr || gpu == nullptr || list(gpu, &count, found.data()) != success) {
                continue;
            }
            found.resize(count);
            std::vector<GpuProcess> &known = all ? *all : all.emplace();
            for (const NvmlProcess &process : found) {
                if (std::ranges::count(known, process.id, &GpuProcess::id) == 0) {
                    known.push_back(describe(process));
                }
            }
        }
        return all;
    }
};

Result<std::unique_ptr<Nvml>> Nvml::open()
{
    const auto library = platform::DynamicLibrary::open(platform::nvmlLibrary, ErrorCode::NoDevice);
    auto functions = std::make_unique<Functions>();
    if (!library || !functions->resolve(*library) || functions->init() != success) {
        return fail(ErrorCode::Unsupported,
                    "NVIDIA's management library (libnvidia-ml.so.1) is missing, or does not start.",
                    "It comes with the driver: check that nvidia-smi works.");
    }
    return std::make_unique<Nvml>(std::move(functions));
}

Nvml::Nvml(std::unique_ptr<Functions> functions)
    : m_functions(std::move(functions))
{}

Nvml::~Nvml()
{
    m_functions->shutdown();
}

std::string Nvml::spellingOf(const std::string &uuid) const
{
    return m_functions->findExactly(uuid) == nullptr && m_functions->find(uuid) != nullptr ? asMigUuid(uuid)
                                                                                           : uuid;
}

std::optional<std::uint64_t> Nvml::freeMemory(const std::string &uuid) const
{
    const auto memory = ask<NvmlMemory>(m_functions->memory, m_functions->find(uuid));
    return memory ? std::optional<std::uint64_t>(memory->free) : std::nullopt;
}

std::optional<HostLink> Nvml::hostLink(const std::string &uuid) const
{
    NvmlDevice gpu = m_functions->findCard(uuid);
    const auto generation = ask<unsigned>(m_functions->linkGeneration, gpu);
    const auto lanes = ask<unsigned>(m_functions->linkLanes, gpu);
    return generation && lanes ? std::optional(HostLink{*generation, *lanes}) : std::nullopt;
}

GpuStatus Nvml::clockStatus(const std::string &uuid) const
{
    NvmlDevice gpu = m_functions->findCard(uuid);
    GpuStatus status{.uuid = uuid};
    status.clockHertz = scaled(ask<unsigned>(m_functions->megahertz, gpu, multiprocessorClock), 1e6);
    if (const auto reasons = ask<unsigned long long>(m_functions->throttleReasons, gpu)) {
        status.throttling = throttlingOf(*reasons);
    }
    return status;
}

GpuStatus Nvml::status(const std::string &uuid) const
{
    const Functions &nvml = *m_functions;
    NvmlDevice gpu = nvml.find(uuid);
    NvmlDevice card = nvml.findCard(uuid);
    GpuStatus status = clockStatus(uuid);
    if (const auto load = ask<NvmlUtilization>(nvml.load, gpu)) {
        status.loadPercent = load->gpu;
        status.memoryLoadPercent = load->memory;
    }
    if (const auto memory = ask<NvmlMemoryInDetail>(nvml.memoryInDetail, gpu)) {
        status.usedBytes = static_cast<double>(memory->used);
        status.totalBytes = static_cast<double>(memory->total);
    }
    status.celsius = scaled(ask<unsigned>(nvml.celsius, card, coreSensor));
    status.watts = scaled(ask<unsigned>(nvml.milliwatts, card), 1e-3);
    status.wattLimit = scaled(ask<unsigned>(nvml.milliwattLimit, card), 1e-3);
    status.memoryClockHertz = scaled(ask<unsigned>(nvml.megahertz, card, memoryClock), 1e6);
    status.fanPercent = scaled(ask<unsigned>(nvml.fan, card));
    status.processes = nvml.processes(gpu);
    return status;
}

} // namespace warpglass::cuda
