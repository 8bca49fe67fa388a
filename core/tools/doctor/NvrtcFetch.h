#pragma once

#include "core/base/Progress.h"

#include <filesystem>

namespace warpglass::tools {

/// Where fetchNvrtc() puts it: in WARPGLASS_CUDA if that is set, else among the user's data.
std::filesystem::path nvrtcFolder();

/// What the user agrees to: the size, the source, the licence and the place.
std::string fetchQuestion();

/// Downloads NVRTC 12.9 and CUDA's headers. The folder appears whole or not at all. It waits.
Result<> fetchNvrtc(const Progress &progress);

} // namespace warpglass::tools
