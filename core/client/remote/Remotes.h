#pragma once

#include "core/base/Error.h"
#include "core/client/ClientOptions.h"

#include <filesystem>

namespace warpglass::client {

/// A saved way to another computer's GPUs.
struct Remote
{
    static constexpr int mostIdleSeconds = 24 * 60 * 60;

    std::string name;
    std::string command;  ///< As --via takes it.
    std::string worker;   ///< Its path there. Empty if it is on the PATH.
    int idleSeconds = 60; ///< 0 keeps the GPU until Warpglass ends.

    /// Fails if the command is not a plain one.
    Result<ClientOptions> clientOptions() const;

    bool operator==(const Remote &) const = default;
};

/// The user's remotes, which the window and the command line share. Each call reads the file anew, and
/// changes take turns. A file that cannot be understood is reported and left as it is.
class Remotes
{
public:
    /// remotes.json, among the user's settings.
    Remotes();

    Result<std::vector<Remote>> all() const;

    /// Fails, naming the others, if there is none of that name.
    Result<Remote> find(const std::string &name) const;

    /// Adds it, or replaces the one called `formerName`, or else the one of its own name.
    Result<> save(const Remote &remote, const std::string &formerName = {}) const;
    Result<> remove(const std::string &name) const;

private:
    std::filesystem::path m_file;
};

} // namespace warpglass::client
