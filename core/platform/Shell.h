#pragma once

#include "core/base/Error.h"

#include <vector>

namespace warpglass::platform {

/// A command's words as a shell would make them. Nothing is run, so pipes and substitutions are refused.
Result<std::vector<std::string>> splitCommand(const std::string &command);

/// Turns this process into another program. Returns only if it cannot.
Error becomeProgram(const std::string &path, const std::string &argument);

/// Whether Qt would find somewhere to show a window.
bool hasDisplay();

} // namespace warpglass::platform
