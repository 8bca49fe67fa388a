#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

/// Everything that is particular to the operating system lives in this folder.
namespace warpglass::platform {

/// In kernels, which follow the host's ABI.
#ifdef __aarch64__
constexpr bool isPlainCharSigned = false;
#else
constexpr bool isPlainCharSigned = true;
#endif

/// This, availableHostMemory() and hostCores() keep within the limits of a container or a cluster's job.
std::uint64_t totalHostMemory();

/// What can be had without swapping, reclaimable caches included.
std::uint64_t availableHostMemory();

/// Makes allocations fail once this process has taken `bytes` more than it has now. Shared memory is apart.
void limitOwnMemory(std::uint64_t bytes);

/// Makes this process keep up to 256 MiB of the memory that it frees, so that work which allocates the same
/// again and again does not wait for the system to clear fresh pages.
void keepFreedMemory();

/// For private memory that is about to be filled from its start. It saves most of the page faults, where the
/// system follows the advice.
void adviseHugePages(void *start, std::size_t bytes);

/// The cores that this process may run on.
unsigned hostCores();

/// What `ulimit -f` allows, in bytes. It holds for files in memory too.
std::uint64_t fileSizeLimit();

/// Makes a write past that limit fail like any other. By default it kills the process.
void surviveFileSizeLimit();

enum class InterruptAction {
    Terminate, ///< As a process starts.
    Ignore,
    NoteFirst, ///< The first is kept for wasInterrupted(), and a second terminates.
};

/// What Ctrl-C does to this process.
void setInterruptAction(InterruptAction action);
bool wasInterrupted();

std::filesystem::path executablePath();

/// The folder of the running program.
std::filesystem::path programFolder();

/// The folder above that of the programs, also if a helper asks.
std::filesystem::path installationFolder();

/// A file that comes with the programs and is not for users to start, such as "fetch-cuda".
std::filesystem::path helperPath(const std::string &name);

/// The file that the PATH finds for a program's name. Empty if none.
std::filesystem::path findProgram(const std::string &name);

/// Warpglass's own folders of this user's. They need not exist.
std::filesystem::path userDataFolder();
std::filesystem::path userSettingsFolder();
std::filesystem::path userCacheFolder();

/// The value of an environment variable, or nothing.
std::string environment(const char *name);

/// Whether a person is likely to be watching standard error.
bool errorsGoToTerminal();

/// Whether a person could answer a question.
bool inputIsTerminal();

/// What errno says, in words.
std::string lastSystemError();

} // namespace warpglass::platform
