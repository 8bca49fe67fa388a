#pragma once

#include <filesystem>
#include <set>

namespace warpglass::platform {

/// The functions that a shared library defines for others. None if it cannot be read.
std::set<std::string> exportedFunctions(const std::filesystem::path &library);

/// C source for a weak function that passes its own name to another, which does not return.
std::string forwardingFunctionSource(const std::string &name, const std::string &target);

} // namespace warpglass::platform
