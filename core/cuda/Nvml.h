#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/GpuStatus.h"

#include <memory>

namespace warpglass::cuda {

/// NVIDIA's management library, which reads a GPU's sensors and needs no context on it.
///
/// GPUs are named by UUID, because CUDA_VISIBLE_DEVICES reorders the driver's ordinals and not NVML's. What
/// NVML cannot tell stays empty, as does everything about a GPU that it does not know.
class Nvml
{
public:
    struct Functions;

    static Result<std::unique_ptr<Nvml>> open();

    explicit Nvml(std::unique_ptr<Functions> functions);
    Nvml(const Nvml &) = delete;
    Nvml &operator=(const Nvml &) = delete;
    ~Nvml();

    /// As nvidia-smi writes it: with MIG- in place of GPU- for an instance of a partitioned card.
    std::string spellingOf(const std::string &uuid) const;

    std::optional<std::uint64_t> freeMemory(const std::string &uuid) const;
    std::optional<HostLink> hostLink(const std::string &uuid) const;

    /// Only the clock and the reasons for throttling, which is quick.
    GpuStatus clockStatus(const std::string &uuid) const;
    GpuStatus status(const std::string &uuid) const;

private:
    std::unique_ptr<Functions> m_functions;
};

} // namespace warpglass::cuda
