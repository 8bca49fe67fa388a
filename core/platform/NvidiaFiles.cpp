#include "core/platform/NvidiaFiles.h"

#include "core/platform/Files.h"

#include <algorithm>
#include <fstream>

namespace warpglass::platform {
namespace {

namespace fs = std::filesystem;

std::string firstLineOf(const fs::path &file)
{
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

bool hasNvidiaCard(const fs::path &root)
{
    constexpr std::string_view nvidia = "0x10de";
    constexpr std::string_view displayController = "0x03";
    return std::ranges::any_of(pathsIn(root / "sys/bus/pci/devices"), [&](const fs::path &device) {
        return firstLineOf(device / "vendor") == nvidia
               && firstLineOf(device / "class").starts_with(displayController);
    });
}

} // namespace

SystemFacts examineSystem(const fs::path &root)
{
    const auto has = [&root](const fs::path &path) { return pathExists(root / path.relative_path()); };
    const std::string suspends = firstLineOf(root / "sys/power/suspend_stats/success");
    return {.hasNvidiaCard = hasNvidiaCard(root),
            .usesNouveau = has("/sys/module/nouveau"),
            .hasKernelModule = has("/proc/driver/nvidia/version"),
            .hasSlept = !suspends.empty() && suspends != "0",
            .isWsl = firstLineOf(root / "proc/sys/kernel/osrelease").find("microsoft") != std::string::npos,
            .hasWslDriver = has(fs::path(wslDriverFolder) / cudaDriverLibrary)};
}

} // namespace warpglass::platform
