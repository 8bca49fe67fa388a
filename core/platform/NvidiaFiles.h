#pragma once

#include <array>
#include <filesystem>

/// Where the system keeps NVIDIA's driver and toolkits.
namespace warpglass::platform {

constexpr const char *cudaDriverLibrary = "libcuda.so.1";
constexpr const char *nvmlLibrary = "libnvidia-ml.so.1";

/// All that WSL2 takes from Windows lies in the first, and NVIDIA's driver in the second.
constexpr std::string_view wslFolder = "/usr/lib/wsl/";
constexpr std::string_view wslDriverFolder = "/usr/lib/wsl/lib";

/// Where NVIDIA's installer, and pip for all users, put their folders.
constexpr const char *localPrefix = "/usr/local";

/// Where distributions put their own packages of the toolkit.
inline constexpr std::array packagedToolkitRoots{"/opt/cuda", "/usr"};

/// What the system shows of NVIDIA's hardware and software, without any of it being loaded.
struct SystemFacts
{
    bool hasNvidiaCard = false;
    bool usesNouveau = false;
    bool hasKernelModule = false;
    bool hasSlept = false; ///< It has been suspended since it started.
    bool isWsl = false;
    bool hasWslDriver = false; ///< Windows has put its libcuda into wslDriverFolder.
};

/// Reads /proc, /sys and /usr below `root`.
SystemFacts examineSystem(const std::filesystem::path &root = "/");

} // namespace warpglass::platform
