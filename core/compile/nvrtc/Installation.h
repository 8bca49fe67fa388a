#pragma once

#include "core/base/Error.h"
#include "core/model/DeviceInfo.h"

#include <filesystem>
#include <vector>

namespace warpglass::compile {

/// An NVRTC on disk, with what belongs to it.
struct Installation
{
    Version version;
    std::filesystem::path root; ///< The folder above its libraries and headers.
    std::filesystem::path library;
    std::filesystem::path builtins;
    std::vector<std::filesystem::path> includeFolders;
    std::vector<std::string> missingHeaders; ///< Of a few that stand for all that kernels use.
};

struct ToolkitSearch
{
    std::vector<Installation> installations; ///< Those that have all headers first, and then the newest.
    std::vector<std::filesystem::path> lackingBuiltins;
};

/// The folders that may hold a toolkit, the most wanted first. WARPGLASS_CUDA, if set, is the only one.
std::vector<std::filesystem::path> toolkitRoots();

/// Where a toolkit may keep its libraries.
std::vector<std::filesystem::path> libraryFolders(const std::filesystem::path &root);

/// Every NVRTC 12 or later, found without loading any.
ToolkitSearch searchToolkits();

/// The installations that searchToolkits() finds. Fails if there is none.
Result<std::vector<Installation>> findInstallations();

/// The bytes of its libcudadevrt.a, or none.
std::string readDeviceRuntime(const Installation &installation);

/// A sentence that says how to get an NVRTC.
std::string installHint();

} // namespace warpglass::compile
