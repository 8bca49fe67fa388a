#pragma once

#include "core/base/Error.h"

#include <filesystem>
#include <span>
#include <stop_token>

namespace warpglass::client {

/// The worker that is made for old systems or, in a build that lacks it, the one beside this program.
std::filesystem::path workerToCopy();

/// Puts `file` in ~/.local/share/warpglass behind `via`, and tries it there. The copy appears whole or not at
/// all, and no GPU is asked for. Gives the value for ClientOptions::remoteWorker. It waits.
Result<std::string> copyWorker(const std::filesystem::path &file, std::span<const std::string> via,
                               const std::stop_token &stop);

} // namespace warpglass::client
