#pragma once

#include "core/base/Error.h"
#include "core/model/Calibration.h"
#include "core/model/Dim3.h"

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warpglass {

/// A version of CUDA, or a compute capability.
struct Version
{
    int major = 0;
    int minor = 0;

    auto operator<=>(const Version &) const = default;
};

/// "12.9".
std::string toText(Version version);

/// The GPUs that the simulator can stand for. GpuProfiles.h describes them.
enum class GpuModel : std::uint8_t { H200, H100, A100, Rtx4090, T4 };

struct GpuProfile;

/// Names a device on one machine: a GPU by the driver's ordinal, or the simulator.
struct DeviceId
{
    std::optional<int> ordinal;                ///< Empty for the simulator.
    GpuModel model = GpuModel::H200;           ///< Whose limits and speed the simulator takes.
    std::shared_ptr<const GpuProfile> profile; ///< Any other GPU, in place of `model`.

    static DeviceId simulator(GpuModel like = GpuModel::H200) { return {std::nullopt, like}; }
    static DeviceId gpu(int gpuOrdinal) { return {gpuOrdinal}; }

    bool isSimulator() const { return !ordinal; }
    bool operator==(const DeviceId &) const = default;
};

struct DeviceLimits
{
    std::uint32_t threadsPerBlock = 0;
    Dim3 block;
    Dim3 grid;
    std::uint32_t registersPerBlock = 0;
    std::uint32_t sharedBytesPerBlock = 0;
    std::uint32_t sharedBytesPerBlockOptIn = 0;
    std::uint32_t constantBytes = 0;
    std::uint32_t threadsPerMultiprocessor = 0;
    std::uint32_t blocksPerMultiprocessor = 0;
    std::uint32_t registersPerMultiprocessor = 0;
    std::uint32_t sharedBytesPerMultiprocessor = 0;
    std::uint32_t reservedSharedBytesPerBlock = 0; ///< What the driver takes for itself.
};

struct DeviceFeatures
{
    bool cuda12 = false; ///< The driver runs programs made with CUDA 12 or later.
    bool unifiedAddressing = false;
    bool managedMemory = false;
    bool managedPrefetch = false;
    bool graphs = false;
    bool cooperativeLaunch = false;
    bool memoryPools = false;
    bool tensorCores = false;
};

/// One answer of cuDeviceGetAttribute.
struct DeviceAttribute
{
    std::string name; ///< As in cuda.h, without the prefix: "WARP_SIZE".
    std::int32_t value = 0;
};

/// A PCI Express link, at its fastest.
struct HostLink
{
    std::uint32_t generation = 0;
    std::uint32_t lanes = 0;
};

/// What a device is. Figures that only hardware has are empty for the simulator.
struct DeviceInfo
{
    DeviceId id;
    std::string name;
    Version computeCapability;
    std::uint64_t totalMemory = 0;
    std::optional<std::uint64_t> freeMemory;
    std::uint32_t multiprocessors = 0;
    std::uint32_t warpSize = 32;
    std::optional<std::uint64_t> clockHertz;
    std::optional<std::uint64_t> memoryClockHertz;
    std::optional<std::uint32_t> memoryBusBits;
    std::optional<std::uint64_t> l2Bytes;
    std::string uuid;
    bool exclusive = false; ///< Only one process at a time may use it.
    DeviceLimits limits;
    DeviceFeatures features;
    std::optional<HostLink> hostLink;
    std::vector<int> peers; ///< The GPUs whose memory its kernels can reach, by ordinal.
    std::vector<DeviceAttribute> attributes;

    std::optional<std::int32_t> attribute(std::string_view attributeName) const;
};

/// A real GPU that the simulator can stand for. docs/measuring.md says how sure the figures are.
struct GpuProfile
{
    std::string key;   ///< "rtx4090", as in `--device sim:rtx4090`, or the path of its file.
    std::string label; ///< "RTX 4090".
    DeviceInfo gpu;    ///< What its driver reports, clocks and memory included.
    Calibration calibration;
};

/// What one machine offers for running kernels.
struct MachineInfo
{
    std::vector<DeviceInfo> devices;  ///< The GPUs by ordinal, then the simulator.
    std::optional<Version> driver;    ///< The newest CUDA that the installed driver runs.
    std::optional<Error> cudaProblem; ///< Why no GPU is listed.
};

} // namespace warpglass
