#pragma once

#include "core/protocol/ProgramMessages.h"

#include <filesystem>

namespace warpglass::nvcc {

/// Finds nvcc, and makes its mirror and its stand-in libraries unless the cache has them.
Result<protocol::ToolkitSetup> prepareToolkit();

/// Has NVIDIA's libraries under the names that `-l` looks for, which its wheels lack.
std::filesystem::path linkFolderOf(const protocol::ToolkitSetup &toolkit);

} // namespace warpglass::nvcc
