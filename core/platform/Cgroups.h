#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace warpglass::platform {

/// The limits that Slurm, systemd or a container put on a process, through cgroups of either version. A limit
/// holds for all groups below its own, so each figure is the least on the way up. It is empty if there is
/// none.
class Cgroups
{
public:
    /// `process` is a process's folder in /proc.
    explicit Cgroups(const std::filesystem::path &process = "/proc/self");

    std::optional<std::uint64_t> memoryLimit() const;

    /// What is left below the limit, with the file caches that the system would drop.
    std::optional<std::uint64_t> availableMemory() const;

    /// The share of processor time, in cores and rounded up.
    std::optional<std::uint64_t> cores() const;

private:
    std::vector<std::filesystem::path>
        m_folders; ///< Its groups and their ancestors, as far as they are mounted.
};

} // namespace warpglass::platform
