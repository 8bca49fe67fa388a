#pragma once

#include "core/model/DeviceInfo.h"

#include <span>

namespace warpglass {

/// What differs between GPUs, as a data sheet gives it.
struct GpuFigures
{
    Version computeCapability;
    std::uint32_t multiprocessors = 0;
    std::uint32_t residentThreads = 0;
    std::uint32_t residentBlocks = 0;
    std::uint32_t sharedKibibytes = 0;
    std::uint32_t clockMegahertz = 0;
    std::uint32_t memoryMegahertz = 0;
    std::uint32_t busBits = 0;
    std::uint32_t l2Kibibytes = 0;
    std::uint64_t memoryBytes = 0;
    std::uint32_t linkGeneration = 0;
    std::uint32_t singleToDoubleRatio = 0;
};

GpuFigures figuresOf(const DeviceInfo &gpu);
DeviceInfo gpuOf(std::string name, const GpuFigures &figures);

/// In the order of GpuModel.
std::span<const GpuProfile> gpuProfiles();

/// The GPU that a simulator stands for. It lasts as long as the id.
const GpuProfile &profileOf(const DeviceId &simulator);

/// The simulator that stands for a real GPU: with its own profile if there is one, else by its data sheet.
DeviceId simulatorLike(const DeviceInfo &gpu);

/// The simulator with a GPU's limits and compute capability. It takes no figure that only hardware has.
DeviceInfo withProfile(DeviceInfo simulator, const DeviceId &like);

/// "sim", "sim:t4" or the ordinal, as `--device` takes it.
std::string toText(const DeviceId &id);

/// The device `wanted`, or without one the GPU of the highest compute capability, else the simulator.
Result<DeviceInfo> chooseDevice(const MachineInfo &machine, const std::optional<DeviceId> &wanted);

/// The machine's own devices, and then its simulator with each of the other profiles.
std::vector<DeviceInfo> devicesWithProfiles(const MachineInfo &machine);

/// What `--device` takes: "auto", which gives nothing, "sim", "sim:t4" or an ordinal.
Result<std::optional<DeviceId>> deviceNamed(std::string_view text);

} // namespace warpglass
