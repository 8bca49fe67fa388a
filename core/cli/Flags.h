#pragma once

#include "core/cli/Command.h"

namespace warpglass::cli {

/// The command that the words ask for, with its flags filled in.
Result<std::unique_ptr<Command>> parseCommand(const std::vector<std::string> &words);

} // namespace warpglass::cli
