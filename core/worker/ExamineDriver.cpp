#include "core/worker/ExamineDriver.h"

#include "core/platform/DynamicLibrary.h"
#include "core/worker/Server.h"

#include <fstream>

namespace warpglass::worker {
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

protocol::DriverFacts examineDriver()
{
    protocol::DriverFacts facts{.system = examineSystem("/")};
    if (const char *visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
        facts.visibleDevices = visible;
    }
    const auto driver = platform::DynamicLibrary::open("libcuda.so.1", ErrorCode::NoDevice);
    if (int (*init)(unsigned flags) = nullptr; driver && driver->resolve("cuInit", init)) {
        facts.library = driver->path();
        facts.initStatus = static_cast<protocol::InitStatus>(init(0));
    }
    return facts;
}

} // namespace

protocol::SystemFacts examineSystem(const fs::path &root)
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
            .hasWslDriver = has(fs::path(protocol::wslDriverFolder) / "libcuda.so.1")};
}

void serveDriverFacts(Server &server)
{
    server.answer<protocol::ExamineDriver>([](protocol::ExamineDriver, const std::stop_token &) {
        return Result<protocol::DriverFacts>(examineDriver());
    });
}

} // namespace warpglass::worker
