#pragma once

#include "core/platform/Process.h"

/// Running code that a stranger wrote.
namespace warpglass::platform {

/// What keeps such code from the user's files.
struct Isolation
{
    enum class Kind {
        Sandbox,   ///< Bubblewrap: no network, no other process, and no file but those that it is given.
        OtherUser, ///< The rights of `user`. Only root can do that.
        LimitsOnly,
    };

    Kind kind = Kind::Sandbox;
    std::string user;
    std::vector<std::filesystem::path> hidden; ///< Folders that it must not see, even among the system's.
    std::uint64_t memoryBytes = std::uint64_t{4} << 30; ///< Of address space, for each process.
};

/// What one isolated command may do.
struct Permissions
{
    std::vector<std::filesystem::path> readable; ///< Besides the system's programs and libraries.
    std::filesystem::path writable;
    bool startsProcesses = false; ///< A sandbox allows threads in any case.
};

/// The most that such a command may write into one file.
constexpr std::uint64_t maxIsolatedFileBytes = std::uint64_t{512} << 20;

/// Fails, with the cure, if this kind of isolation does not work here.
Result<> checkIsolation(const Isolation &isolation);

/// Lets the other user, if there is one, reach the files in a private folder.
void shareWithIsolatedUser(const std::filesystem::path &folder, const std::optional<Isolation> &isolation);

/// The invocation that runs another in isolation. Of this process's variables it gets only the PATH and those
/// that choose a compiler.
Result<Invocation> isolated(const Invocation &invocation, const Isolation &isolation,
                            const Permissions &permissions);

} // namespace warpglass::platform
