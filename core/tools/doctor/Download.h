#pragma once

#include "core/base/Progress.h"

#include <filesystem>

namespace warpglass::tools {

/// What can be fetched from NVIDIA's packages.
enum class Download {
    Nvrtc, ///< With CUDA's headers.
    Nvcc,  ///< With the libraries that whole programs are linked against.
};

/// "NVRTC" or "nvcc".
std::string nameOf(Download download);

/// Where fetch() puts it: in WARPGLASS_CUDA if that is set, else among the user's data.
std::filesystem::path folderOf(Download download);

/// What the user agrees to: the size, the source, the licence and the place.
std::string fetchQuestion(Download download);

/// The folder appears whole or not at all. It waits.
Result<> fetch(Download download, const Progress &progress);

} // namespace warpglass::tools
