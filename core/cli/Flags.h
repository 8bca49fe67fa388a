#pragma once

#include "core/cli/Command.h"

namespace warpglass::cli {

/// The command that the words ask for, with its flags filled in.
Result<std::unique_ptr<Command>> parseCommand(std::vector<std::string> words);

/// Whether --json is among them, and not for a program after `--`.
bool asksForJson(const std::vector<std::string> &words);

} // namespace warpglass::cli
