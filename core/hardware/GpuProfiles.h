#pragma once

#include "core/model/DeviceInfo.h"

#include <span>

namespace warpglass {

/// A real GPU whose limits the simulator can take. docs/measuring.md says how sure the figures are.
struct GpuProfile
{
    GpuModel model;
    std::string_view key;   ///< "rtx4090", as in `--device sim:rtx4090`.
    std::string_view label; ///< "RTX 4090".
    DeviceInfo gpu;         ///< What its driver reports, clocks and memory included.
};

/// In the order of GpuModel.
std::span<const GpuProfile> gpuProfiles();

const GpuProfile &profileOf(GpuModel model);

/// The simulator with a GPU's limits and compute capability. It takes no figure that only hardware has.
DeviceInfo withProfile(DeviceInfo simulator, GpuModel model);

/// "sim", "sim:t4" or the ordinal, as `--device` takes it.
std::string toText(DeviceId id);

/// The device `wanted`, or without one the GPU of the highest compute capability, else the simulator.
Result<DeviceInfo> chooseDevice(const MachineInfo &machine, std::optional<DeviceId> wanted);

/// The machine's own devices, and then its simulator with each of the other profiles.
std::vector<DeviceInfo> devicesWithProfiles(const MachineInfo &machine);

/// What `--device` takes: "auto", which gives nothing, "sim", "sim:t4" or an ordinal.
Result<std::optional<DeviceId>> deviceNamed(std::string_view text);

} // namespace warpglass
