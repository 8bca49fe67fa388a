#pragma once

#include "core/base/Error.h"

#include <vector>

namespace warpglass::platform {

/// A command's words as a shell would make them. Nothing is run, so pipes and substitutions are refused.
Result<std::vector<std::string>> splitCommand(const std::string &command);

/// The same for a program's arguments, of which there may be none.
Result<std::vector<std::string>> splitArguments(const std::string &text);

/// The text as one word of a shell's command.
std::string shellQuoted(const std::string &text);

/// A file that runs these commands.
std::string shellScript(const std::string &commands);

/// Turns this process into another program. Returns only if it cannot.
Error becomeProgram(std::vector<std::string> words);

/// Whether Qt would find somewhere to show a window.
bool hasDisplay();

} // namespace warpglass::platform
