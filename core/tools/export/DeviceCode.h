#pragma once

#include "core/model/Compilation.h"

namespace warpglass::tools {

/// What was compiled of a source, as one text: without host code, and with the user's headers written in.
std::string deviceCodeOf(const Compilation &compilation);

} // namespace warpglass::tools
