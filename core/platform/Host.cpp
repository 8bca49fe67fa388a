#include "core/platform/Host.h"

#include "core/platform/Cgroups.h"
#include "core/platform/Files.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

namespace warpglass::platform {
namespace {

constexpr std::string_view helpersFolder = "libexec/warpglass";

/// Setting a flag is about all that a signal handler may do.
std::atomic<bool> interrupted = false;

void noteInterrupt(int signal)
{
    interrupted = true;
    std::signal(signal, SIG_DFL);
}

/// Reads a line such as "MemAvailable: 123 kB".
std::optional<std::uint64_t> bytesInTable(const char *path, std::string_view key)
{
    std::ifstream table(path);
    for (std::string word; table >> word;) {
        if (std::uint64_t kibibytes = 0; word == key && table >> kibibytes) {
            return kibibytes * 1024;
        }
        table.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return std::nullopt;
}

std::filesystem::path userFolder(const char *variable, const char *belowHome)
{
    const std::filesystem::path named = environment(variable);
    return (named.is_absolute() ? named : std::filesystem::path(environment("HOME")) / belowHome)
           / "warpglass";
}

} // namespace

std::uint64_t totalHostMemory()
{
    const std::uint64_t installed =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    return std::min(installed, Cgroups().memoryLimit().value_or(installed));
}

std::uint64_t availableHostMemory()
{
    const std::optional<std::uint64_t> reported = bytesInTable("/proc/meminfo", "MemAvailable:");
    const std::uint64_t available = reported ? *reported : totalHostMemory();
    return std::min(available, Cgroups().availableMemory().value_or(available));
}

void limitOwnMemory(std::uint64_t bytes)
{
    const rlim_t most = bytesInTable("/proc/self/status", "VmData:").value_or(0) + bytes;
    const rlimit data{most, most};
    setrlimit(RLIMIT_DATA, &data);
    // A process that runs into the limit may abort, and must not then fill the disk.
    const rlimit noDump{0, 0};
    setrlimit(RLIMIT_CORE, &noDump);
}

void keepFreedMemory()
{
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
}

void adviseHugePages(void *start, std::size_t bytes)
{
    const auto page = static_cast<std::size_t>(getpagesize());
    if (std::align(page, page, start, bytes) != nullptr) {
        madvise(start, bytes - bytes % page, MADV_HUGEPAGE);
    }
}

unsigned hostCores()
{
    // Every simulated launch asks, and reading the files takes longer than a small one.
    static const std::optional<std::uint64_t> quota = Cgroups().cores();
    cpu_set_t cores;
    const unsigned allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return static_cast<unsigned>(std::clamp<std::uint64_t>(quota.value_or(allowed), 1, allowed));
}

std::uint64_t fileSizeLimit()
{
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    return limit.rlim_cur;
}

void surviveFileSizeLimit()
{
    std::signal(SIGXFSZ, SIG_IGN);
}

void setInterruptAction(InterruptAction action)
{
    if (action == InterruptAction::NoteFirst) {
        std::signal(SIGINT, noteInterrupt);
    } else {
        std::signal(SIGINT, action == InterruptAction::Ignore ? SIG_IGN : SIG_DFL);
    }
}

bool wasInterrupted()
{
    return interrupted;
}

std::filesystem::path executablePath()
{
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::filesystem::path programFolder()
{
    return executablePath().parent_path();
}

std::filesystem::path installationFolder()
{
    const std::filesystem::path folder = programFolder();
    return (folder.string().ends_with(helpersFolder) ? folder.parent_path() : folder).parent_path();
}

std::filesystem::path helperPath(const std::string &name)
{
    return installationFolder() / helpersFolder / name;
}

std::filesystem::path findProgram(const std::string &name)
{
    std::istringstream folders(environment("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (auto file = std::filesystem::path(folder) / name; file.is_absolute() && pathExists(file)) {
            return file;
        }
    }
    return {};
}

std::filesystem::path userDataFolder()
{
    return userFolder("XDG_DATA_HOME", ".local/share");
}

std::filesystem::path userSettingsFolder()
{
    return userFolder("XDG_CONFIG_HOME", ".config");
}

std::filesystem::path userCacheFolder()
{
    return userFolder("XDG_CACHE_HOME", ".cache");
}

std::string environment(const char *name)
{
    const char *value = std::getenv(name);
    return value ? value : "";
}

bool errorsGoToTerminal()
{
    return isatty(STDERR_FILENO) == 1;
}

bool inputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

std::string lastSystemError()
{
    return std::system_category().message(errno);
}

} // namespace warpglass::platform
