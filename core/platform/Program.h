#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpglass::platform {

struct ProgramRun
{
    bool succeeded = false;
    std::string output; ///< Its errors too.
};

/// Runs a program to its end, with no input and no shell. A bare name is looked for on the PATH.
/// Empty if it cannot be started.
std::optional<ProgramRun> runProgram(std::vector<std::string> words);

} // namespace warpglass::platform
