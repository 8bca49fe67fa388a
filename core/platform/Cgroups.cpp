#include "core/platform/Cgroups.h"

#include "core/base/Multiples.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace warpglass::platform {
namespace {

namespace fs = std::filesystem;
using Figure = std::optional<std::uint64_t>;

bool listHas(const std::string &commaSeparated, const std::string &item)
{
    return (',' + commaSeparated + ',').find(',' + item + ',') != std::string::npos;
}

/// From lines such as "4:cpu,cpuacct:/slurm/job_7". The line of version 2 has an empty controller.
std::optional<fs::path> groupOf(const fs::path &process, const std::string &controller)
{
    std::ifstream table(process / "cgroup");
    std::string number;
    std::string controllers;
    for (std::string group; std::getline(table, number, ':') && std::getline(table, controllers, ':')
                            && std::getline(table, group);) {
        if (listHas(controllers, controller)) {
            return group;
        }
    }
    return std::nullopt;
}

struct Mount
{
    std::string root; ///< The group that it shows. In a container that is often the container's own.
    std::string point;
};

/// From lines such as "40 36 0:36 / /sys/fs/cgroup/memory rw,relatime - cgroup cgroup rw,memory".
std::optional<Mount> mountOf(const fs::path &process, const std::string &controller)
{
    std::ifstream table(process / "mountinfo");
    for (std::string line; std::getline(table, line);) {
        Mount mount;
        std::string skipped;
        std::string type;
        std::string options;
        std::istringstream(line) >> skipped >> skipped >> skipped >> mount.root >> mount.point;
        std::istringstream(line.substr(std::min(line.find(" - "), line.size()))) >> skipped >> type >> skipped
            >> options;
        if (controller.empty() ? type == "cgroup2" : type == "cgroup" && listHas(options, controller)) {
            return mount;
        }
    }
    return std::nullopt;
}

/// The number that a file holds at this place. Empty for "max" and -1, which mean no limit.
Figure numberIn(const fs::path &file, int place = 0)
{
    std::ifstream stream(file);
    std::int64_t number = -1;
    for (int index = 0; index <= place; ++index) {
        stream >> number;
    }
    return stream && number >= 0 ? Figure(number) : std::nullopt;
}

Figure statistic(const fs::path &folder, std::string_view key)
{
    std::ifstream table(folder / "memory.stat");
    std::string name;
    for (std::uint64_t number = 0; table >> name >> number;) {
        if (name == key) {
            return number;
        }
    }
    return std::nullopt;
}

Figure lesser(Figure one, Figure other)
{
    if (one && other) {
        return std::min(*one, *other);
    }
    return one ? one : other;
}

Figure memoryLimitIn(const fs::path &folder)
{
    // Past memory.high a process is not killed, but without swap it all but stops.
    const Figure ofVersion2 = lesser(numberIn(folder / "memory.max"), numberIn(folder / "memory.high"));
    const Figure ofVersion1 =
        lesser(numberIn(folder / "memory.limit_in_bytes"), statistic(folder, "hierarchical_memory_limit"));
    // Version 1 writes no limit as a number near 2^63.
    constexpr std::uint64_t unlimited = 1ULL << 62;
    const Figure limit = lesser(ofVersion2, ofVersion1);
    return limit && *limit < unlimited ? limit : std::nullopt;
}

Figure availableMemoryIn(const fs::path &folder)
{
    const Figure limit = memoryLimitIn(folder);
    if (!limit) {
        return std::nullopt;
    }
    const Figure ofVersion2 = numberIn(folder / "memory.current");
    const std::uint64_t charged =
        ofVersion2 ? *ofVersion2 : numberIn(folder / "memory.usage_in_bytes").value_or(0);
    const std::string prefix = ofVersion2 ? "" : "total_";
    const std::uint64_t cached = statistic(folder, prefix + "active_file").value_or(0)
                                 + statistic(folder, prefix + "inactive_file").value_or(0);
    const std::uint64_t used = charged - std::min(charged, cached);
    return *limit - std::min(*limit, used);
}

Figure coresIn(const fs::path &folder)
{
    const Figure quota = lesser(numberIn(folder / "cpu.max"), numberIn(folder / "cpu.cfs_quota_us"));
    const Figure period = lesser(numberIn(folder / "cpu.max", 1), numberIn(folder / "cpu.cfs_period_us"));
    return quota && period.value_or(0) > 0 ? Figure(divideRoundingUp(*quota, *period)) : std::nullopt;
}

Figure leastOf(const std::vector<fs::path> &folders, Figure (*figureIn)(const fs::path &))
{
    Figure least;
    for (const fs::path &folder : folders) {
        least = lesser(least, figureIn(folder));
    }
    return least;
}

} // namespace

Cgroups::Cgroups(const fs::path &process)
{
    for (const char *controller : {"", "memory", "cpu"}) {
        const std::optional<fs::path> group = groupOf(process, controller);
        const std::optional<Mount> mount = group ? mountOf(process, controller) : std::nullopt;
        if (!mount) {
            continue;
        }
        m_folders.emplace_back(mount->point);
        for (const fs::path &name : group->lexically_relative(mount->root)) {
            if (name == "." || name == "..") {
                break;
            }
            m_folders.push_back(m_folders.back() / name);
        }
    }
}

std::optional<std::uint64_t> Cgroups::memoryLimit() const
{
    return leastOf(m_folders, memoryLimitIn);
}

std::optional<std::uint64_t> Cgroups::availableMemory() const
{
    return leastOf(m_folders, availableMemoryIn);
}

std::optional<std::uint64_t> Cgroups::cores() const
{
    return leastOf(m_folders, coresIn);
}

} // namespace warpglass::platform
