#include "core/hardware/GpuProfiles.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/hardware/Calibrations.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpglass {
namespace {

constexpr std::uint32_t kibibyte = 1024;
constexpr std::uint64_t megahertz = 1'000'000;
constexpr const char *ratioAttribute = "SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO";

DeviceLimits limitsOf(const GpuFigures &figures)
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

std::vector<GpuProfile> builtInProfiles()
{
    // clang-format off
    std::vector<GpuProfile> profiles{
        {"h200", "H200",
         gpuOf("NVIDIA H200",             {{9, 0}, 132, 2048, 32, 228, 1980,  3201, 6016, 61'440, 150'109'880'320, 5,  2})},
        {"h100", "H100",
         gpuOf("NVIDIA H100 80GB HBM3",   {{9, 0}, 132, 2048, 32, 228, 1980,  2619, 5120, 51'200,  85'017'493'504, 5,  2})},
        {"a100", "A100",
         gpuOf("NVIDIA A100-SXM4-40GB",   {{8, 0}, 108, 2048, 32, 164, 1410,  1215, 5120, 40'960,  42'298'834'944, 4,  2})},
        {"rtx4090", "RTX 4090",
         gpuOf("NVIDIA GeForce RTX 4090", {{8, 9}, 128, 1536, 24, 100, 2520, 10501,  384, 73'728,  25'250'627'584, 4, 64})},
        {"t4", "T4",
         gpuOf("Tesla T4",                {{7, 5},  40, 1024, 16,  64, 1590,  5001,  256,  4'096,  15'843'721'216, 3, 32})},
    };
    // clang-format on
    for (GpuProfile &profile : profiles) {
        const std::optional<Calibration> measured = measuredCalibration(profile.key);
        profile.calibration = measured ? *measured : scaledCalibration(profiles.front(), profile.gpu);
    }
    return profiles;
}

DeviceId simulatorAs(const GpuProfile &builtIn)
{
    return DeviceId::simulator(static_cast<GpuModel>(&builtIn - gpuProfiles().data()));
}

} // namespace

DeviceInfo gpuOf(std::string name, const GpuFigures &figures)
{
    return {.name = std::move(name),
            .computeCapability = figures.computeCapability,
            .totalMemory = figures.memoryBytes,
            .multiprocessors = figures.multiprocessors,
            .clockHertz = figures.clockMegahertz * megahertz,
            .memoryClockHertz = figures.memoryMegahertz * megahertz,
            .memoryBusBits = figures.busBits,
            .l2Bytes = std::uint64_t{figures.l2Kibibytes} * kibibyte,
            .limits = limitsOf(figures),
            .hostLink = HostLink{figures.linkGeneration, 16},
            .attributes = {{ratioAttribute, static_cast<std::int32_t>(figures.singleToDoubleRatio)}}};
}

GpuFigures figuresOf(const DeviceInfo &gpu)
{
    constexpr HostLink usualLink{4, 16};
    constexpr std::int32_t usualRatio = 32;
    const auto inUnits = [](std::optional<std::uint64_t> figure, std::uint64_t unit) {
        return static_cast<std::uint32_t>(std::max<std::uint64_t>(figure.value_or(0) / unit, 1));
    };
    return {gpu.computeCapability,
            gpu.multiprocessors,
            gpu.limits.threadsPerMultiprocessor,
            gpu.limits.blocksPerMultiprocessor,
            gpu.limits.sharedBytesPerMultiprocessor / kibibyte,
            inUnits(gpu.clockHertz, megahertz),
            inUnits(gpu.memoryClockHertz, megahertz),
            inUnits(gpu.memoryBusBits, 1),
            inUnits(gpu.l2Bytes, kibibyte),
            gpu.totalMemory,
            gpu.hostLink.value_or(usualLink).generation,
            static_cast<std::uint32_t>(gpu.attribute(ratioAttribute).value_or(usualRatio))};
}

std::span<const GpuProfile> gpuProfiles()
{
    static const std::vector<GpuProfile> profiles = builtInProfiles();
    return profiles;
}

const GpuProfile &profileOf(const DeviceId &simulator)
{
    const auto profiles = gpuProfiles();
    const auto index = static_cast<std::size_t>(simulator.model);
    return simulator.profile ? *simulator.profile : profiles[index < profiles.size() ? index : 0];
}

DeviceId simulatorLike(const DeviceInfo &gpu)
{
    for (const GpuProfile &profile : gpuProfiles()) {
        if (profile.gpu.name == gpu.name && profile.gpu.multiprocessors == gpu.multiprocessors) {
            return simulatorAs(profile);
        }
    }
    GpuProfile profile{gpu.name, gpu.name, gpuOf(gpu.name, figuresOf(gpu))};
    profile.calibration = scaledCalibration(gpuProfiles().front(), profile.gpu);
    return {.profile = std::make_shared<const GpuProfile>(std::move(profile))};
}

DeviceInfo withProfile(DeviceInfo simulator, const DeviceId &like)
{
    const GpuProfile &profile = profileOf(like);
    simulator.id = like;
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

std::string toText(const DeviceId &id)
{
    if (id.ordinal) {
        return std::to_string(*id.ordinal);
    }
    return id == DeviceId::simulator() ? "sim" : fmt::format("sim:{}", profileOf(id).key);
}

Result<DeviceInfo> chooseDevice(const MachineInfo &machine, const std::optional<DeviceId> &wanted)
{
    if (wanted && wanted->isSimulator() && *wanted != DeviceId::simulator()) {
        return chooseDevice(machine, DeviceId::simulator()).map([&](DeviceInfo simulator) {
            return withProfile(std::move(simulator), *wanted);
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
    std::vector<std::string> ids =
        mapped(machine.devices, [&](const DeviceInfo &device) { return toText(device.id); });
    return fail(ErrorCode::NoDevice, missing, fmt::format("Choose one of: {}.", fmt::join(ids, ", ")));
}

std::vector<DeviceInfo> devicesWithProfiles(const MachineInfo &machine)
{
    std::vector<DeviceInfo> devices = machine.devices;
    for (const GpuProfile &profile : gpuProfiles().subspan(1)) {
        if (auto simulator = chooseDevice(machine, simulatorAs(profile))) {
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
                return simulatorAs(profile);
            }
        }
    }
    const int ordinal = parseNumber<int>(text).value_or(-1);
    if (ordinal < 0) {
        return fail(
            ErrorCode::BadArgument, quotedText(text) + " names no device.",
            fmt::format(
                "Give auto, a GPU's number from `warpglass devices`, sim, sim:FILE.toml, or one of sim:{}.",
                fmt::join(gpuProfiles() | std::views::transform(&GpuProfile::key), ", sim:")));
    }
    return DeviceId::gpu(ordinal);
}

} // namespace warpglass
