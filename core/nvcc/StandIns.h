#pragma once

#include "core/protocol/ProgramMessages.h"

#include <filesystem>

/// A program is linked against NVIDIA's libraries, and finds one library of ours under all their names when
/// it runs on the simulator. That one needs the runtime, which has the functions that are simulated. It holds
/// what depends on the toolkit's version, and for each other function of NVIDIA's one that refuses by name.
namespace warpglass::nvcc {

/// Among the helpers.
constexpr const char *frontSourceName = "VersionFront.cpp";
constexpr const char *hooksSourceName = "LibcHooks.cpp";
constexpr const char *tracerSourceName = "GpuTracer.cpp";

/// The toolkit's libraries that would need a GPU, each by the name that programs ask for: "libcudart.so.13".
std::vector<std::filesystem::path> nvidiaLibrariesIn(const std::filesystem::path &root);

/// Fills ToolkitSetup::standIns.
Result<> buildStandIns(const protocol::ToolkitSetup &toolkit,
                       std::span<const std::filesystem::path> libraries);

} // namespace warpglass::nvcc
