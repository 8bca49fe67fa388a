#include "core/hardware/GpuProfiles.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace warpglass {
namespace {

constexpr std::uint32_t kibibyte = 1024;
constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::uint64_t megahertz = 1'000'000;

/// What differs between the GPUs.
struct ProfileFigures
{
    Version computeCapability;
    std::uint32_t multiprocessors;
    std::uint32_t residentThreads;
    std::uint32_t residentBlocks;
    std::uint32_t sharedKibibytes;
    std::uint64_t clockMegahertz;
    std::uint64_t memoryMegahertz;
    std::uint32_t busBits;
    std::uint64_t l2Mebibytes;
    std::uint64_t memoryBytes;
    std::uint32_t linkGeneration;
    std::int32_t singleToDoubleRatio;
};

DeviceLimits limitsOf(const ProfileFigures &figures)
{
    const std::uint32_t shared = figures.sharedKibibytes * kibibyte;
    const std::uint32_t reserved = figures.computeCapability.major >= 8 ? kibibyte : 0;
    return {.threadsPerBlock = 1024,
            .block = {1024, 1024, 64},
            .grid = {2'147'483'647, 65'535, 65'535},
            .registersPerBlock = 65'536,
            .sharedBytesPerBlock = 48 * kibibyte,
            .sharedBytesPerBlockOptIn = shared - reserved,
            .constantBytes = 64 * kibibyte,
            .threadsPerMultiprocessor = figures.residentThreads,
            .blocksPerMultiprocessor = figures.residentBlocks,
            .registersPerMultiprocessor = 65'536,
            .sharedBytesPerMultiprocessor = shared,
            .reservedSharedBytesPerBlock = reserved};
}

DeviceInfo gpuOf(std::string name, const ProfileFigures &figures)
{
    return {.name = std::move(name),
            .computeCapability = figures.computeCapability,
            .totalMemory = figures.memoryBytes,
            .multiprocessors = figures.multiprocessors,
            .clockHertz = figures.clockMegahertz * megahertz,
            .memoryClockHertz = figures.memoryMegahertz * megahertz,
            .memoryBusBits = figures.busBits,
            .l2Bytes = figures.l2Mebibytes * mebibyte,
            .limits = limitsOf(figures),
            .hostLink = HostLink{figures.linkGeneration, 16},
            .attributes = {{"SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO", figures.singleToDoubleRatio}}};
}

/// The attributes that say what the simulator enforces, under the driver's names.
std::vector<DeviceAttribute> attributesOf(const DeviceInfo &simulator)
{
    std::vector<DeviceAttribute> attributes;
    const auto add = [&attributes](const char *name, std::int64_t value) {
        attributes.push_back({name, static_cast<std::int32_t>(value)});
    };
    const DeviceLimits &limits = simulator.limits;
    add("MAX_THREADS_PER_BLOCK", limits.threadsPerBlock);
    add("MAX_BLOCK_DIM_X", limits.block.x);
    add("MAX_BLOCK_DIM_Y", limits.block.y);
    add("MAX_BLOCK_DIM_Z", limits.block.z);
    add("MAX_GRID_DIM_X", limits.grid.x);
    add("MAX_GRID_DIM_Y", limits.grid.y);
    add("MAX_GRID_DIM_Z", limits.grid.z);
    add("MAX_SHARED_MEMORY_PER_BLOCK", limits.sharedBytesPerBlock);
    add("TOTAL_CONSTANT_MEMORY", limits.constantBytes);
    add("WARP_SIZE", simulator.warpSize);
    add("MAX_REGISTERS_PER_BLOCK", limits.registersPerBlock);
    add("MULTIPROCESSOR_COUNT", simulator.multiprocessors);
    add("MAX_THREADS_PER_MULTIPROCESSOR", limits.threadsPerMultiprocessor);
    add("COMPUTE_CAPABILITY_MAJOR", simulator.computeCapability.major);
    add("COMPUTE_CAPABILITY_MINOR", simulator.computeCapability.minor);
    add("MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", limits.sharedBytesPerMultiprocessor);
    add("MAX_REGISTERS_PER_MULTIPROCESSOR", limits.registersPerMultiprocessor);
    add("COOPERATIVE_LAUNCH", simulator.features.cooperativeLaunch ? 1 : 0);
    add("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", limits.sharedBytesPerBlockOptIn);
    add("MAX_BLOCKS_PER_MULTIPROCESSOR", limits.blocksPerMultiprocessor);
    add("RESERVED_SHARED_MEMORY_PER_BLOCK", limits.reservedSharedBytesPerBlock);
    return attributes;
}

} // namespace

std::span<const GpuProfile> gpuProfiles()
{
    using enum GpuModel;
    // clang-format off
    static const std::array<GpuProfile, 4> profiles{{
        {H200, "h200", "H200",
         gpuOf("NVIDIA H200",             {{9, 0}, 132, 2048, 32, 228, 1980,  3201, 6016, 60, 150'109'880'320, 5,  2})},
        {A100, "a100", "A100",
         gpuOf("NVIDIA A100-SXM4-40GB",   {{8, 0}, 108, 2048, 32, 164, 1410,  1215, 5120, 40,  42'298'834'944, 4,  2})},
        {Rtx4090, "rtx4090", "RTX 4090",
         gpuOf("NVIDIA GeForce RTX 4090", {{8, 9}, 128, 1536, 24, 100, 2520, 10501,  384, 72,  25'250'627'584, 4, 64})},
        {T4, "t4", "T4",
         gpuOf("Tesla T4",                {{7, 5},  40, 1024, 16,  64, 1590,  5001,  256,  4,  15'843'721'216, 3, 32})},
    }};
    // clang-format on
    return profiles;
}

const GpuProfile &profileOf(GpuModel model)
{
    const auto profiles = gpuProfiles();
    const auto found = std::ranges::find(profiles, model, &GpuProfile::model);
    return found == profiles.end() ? profiles.front() : *found;
}

DeviceInfo withProfile(DeviceInfo simulator, GpuModel model)
{
    const GpuProfile &profile = profileOf(model);
    simulator.id = DeviceId::simulator(model);
    simulator.name = "Warpglass simulator";
    if (simulator.id != DeviceId::simulator()) {
        simulator.name += fmt::format(" as {}", profile.label);
    }
    simulator.computeCapability = profile.gpu.computeCapability;
    simulator.multiprocessors = profile.gpu.multiprocessors;
    simulator.limits = profile.gpu.limits;
    simulator.attributes = attributesOf(simulator);
    return simulator;
}

std::string toText(DeviceId id)
{
    if (id.ordinal) {
        return std::to_string(*id.ordinal);
    }
    return id == DeviceId::simulator() ? "sim" : fmt::format("sim:{}", profileOf(id.model).key);
}

Result<DeviceInfo> chooseDevice(const MachineInfo &machine, std::optional<DeviceId> wanted)
{
    if (wanted && wanted->isSimulator() && *wanted != DeviceId::simulator()) {
        return chooseDevice(machine, DeviceId::simulator()).map([&](DeviceInfo simulator) {
            return withProfile(std::move(simulator), wanted->model);
        });
    }
    const auto rank = [](const DeviceInfo &device) {
        return std::pair(!device.id.isSimulator(), device.computeCapability);
    };
    const auto found = wanted ? std::ranges::find(machine.devices, *wanted, &DeviceInfo::id)
                              : std::ranges::max_element(machine.devices, {}, rank);
    if (found != machine.devices.end()) {
        return *found;
    }
    const std::string missing =
        wanted ? "There is no device " + toText(*wanted) + "." : "There is no device.";
    if (machine.cudaProblem) {
        return fail(ErrorCode::NoDevice, missing + ' ' + machine.cudaProblem->cause,
                    machine.cudaProblem->hint);
    }
    std::vector<std::string> ids;
    ids.reserve(machine.devices.size());
    for (const DeviceInfo &device : machine.devices) {
        ids.push_back(toText(device.id));
    }
    return fail(ErrorCode::NoDevice, missing, fmt::format("Choose one of: {}.", fmt::join(ids, ", ")));
}

std::vector<DeviceInfo> devicesWithProfiles(const MachineInfo &machine)
{
    std::vector<DeviceInfo> devices = machine.devices;
    for (const GpuProfile &profile : gpuProfiles().subspan(1)) {
        if (auto simulator = chooseDevice(machine, DeviceId::simulator(profile.model))) {
            devices.push_back(std::move(*simulator));
        }
    }
    return devices;
}

Result<std::optional<DeviceId>> deviceNamed(std::string_view text)
{
    if (text == "auto") {
        return std::nullopt;
    }
    if (text == "sim") {
        return DeviceId::simulator();
    }
    if (constexpr std::string_view prefix = "sim:"; text.starts_with(prefix)) {
        const auto sameLetter = [](unsigned char given, char key) { return std::tolower(given) == key; };
        for (const GpuProfile &profile : gpuProfiles()) {
            if (std::ranges::equal(text.substr(prefix.size()), profile.key, sameLetter)) {
                return DeviceId::simulator(profile.model);
            }
        }
    }
    const int ordinal = parseNumber<int>(text).value_or(-1);
    if (ordinal < 0) {
        return fail(
            ErrorCode::BadArgument, quotedText(text) + " names no device.",
            fmt::format("Give auto, a GPU's number from `warpglass devices`, sim, or one of sim:{}.",
                        fmt::join(gpuProfiles() | std::views::transform(&GpuProfile::key), ", sim:")));
    }
    return DeviceId::gpu(ordinal);
}

} // namespace warpglass
