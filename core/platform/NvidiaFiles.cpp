#include "core/platform/NvidiaFiles.h"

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
    std::error_code unreadable;
    for (const fs::directory_entry &device :
         fs::directory_iterator(root / "sys/bus/pci/devices", unreadable)) {
        if (firstLineOf(device.path() / "vendor") == nvidia
            && firstLineOf(device.path() / "class").starts_with(displayController)) {
            return true;
        }
    }
    return false;
}

} // namespace

SystemFacts examineSystem(const fs::path &root)
{
    const auto has = [&root](const fs::path &path) {
        std::error_code unreadable;
        return fs::exists(root / path.relative_path(), unreadable);
    };
    const std::string suspends = firstLineOf(root / "sys/power/suspend_stats/success");
    return {.hasNvidiaCard = hasNvidiaCard(root),
            .usesNouveau = has("/sys/module/nouveau"),
            .hasKernelModule = has("/proc/driver/nvidia/version"),
            .hasSlept = !suspends.empty() && suspends != "0",
            .isWsl = firstLineOf(root / "proc/sys/kernel/osrelease").find("microsoft") != std::string::npos,
            .hasWslDriver = has(fs::path(wslDriverFolder) / cudaDriverLibrary)};
}

} // namespace warpglass::platform
