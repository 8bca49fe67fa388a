#include "core/tools/doctor/Diagnosis.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/platform/Files.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::tools {
namespace {

using protocol::InitStatus;
using protocol::NvrtcFacts;

constexpr const char *fetchCure = "`warpglass doctor --fetch-nvrtc` fetches NVRTC and its headers.";

DoctorCheck brokenDriver(std::string finding, std::string cure)
{
    return {CheckStatus::Broken, "Driver", std::move(finding), std::move(cure)};
}

/// Under WSL2 the only driver that works is the one that Windows lends.
std::optional<DoctorCheck> diagnoseWsl(const protocol::DriverFacts &facts)
{
    const std::string_view folder = platform::wslDriverFolder;
    if (!facts.system.hasWslDriver) {
        return DoctorCheck{
            CheckStatus::Limited, "Driver", "This is WSL2, and Windows lends it no NVIDIA driver.",
            "For an NVIDIA GPU, install the driver in Windows, never in Linux, and run `wsl --update` "
            "and `wsl --shutdown` there. The simulator needs none."};
    }
    if (facts.library.empty()) {
        return brokenDriver(
            fmt::format("WSL2 has the driver in {}, where the loader does not look.", folder),
            fmt::format(
                "Add {} to LD_LIBRARY_PATH, or to a file in /etc/ld.so.conf.d and run `sudo ldconfig`.",
                folder));
    }
    if (!facts.library.starts_with(platform::wslFolder)) {
        return brokenDriver(
            fmt::format("{} is a driver for Linux, and hides WSL2's own in {}.", facts.library, folder),
            fmt::format("Remove the package that brought it, or put {} first in LD_LIBRARY_PATH.", folder));
    }
    return std::nullopt;
}

DoctorCheck diagnoseNoLibrary(const protocol::SystemFacts &system)
{
    if (system.hasKernelModule) {
        return brokenDriver(
            "NVIDIA's kernel module is loaded, but libcuda.so.1 is missing.",
            "Install the driver's CUDA library: libcuda1 on Debian, libnvidia-compute on Ubuntu. Start a "
            "container with --gpus.");
    }
    if (system.hasNvidiaCard) {
        return brokenDriver(
            system.usesNouveau ? "The NVIDIA card is driven by nouveau, which has no CUDA."
                               : "There is an NVIDIA card, but no driver for it.",
            "Install NVIDIA's driver 525 or later, and restart: `sudo ubuntu-drivers install` on Ubuntu, the "
            "package nvidia-driver on Debian.");
    }
    return {CheckStatus::Limited, "Driver", "There is no NVIDIA card and no driver.",
            "The simulator needs neither. `warpglass remote` saves a way to another computer's GPU."};
}

std::optional<DoctorCheck> diagnoseFailedStart(const protocol::DriverFacts &facts)
{
    const InitStatus status = facts.initStatus.value_or(InitStatus::Success);
    if (status == InitStatus::DriverMismatch) {
        return brokenDriver("The driver's library and its kernel module are of different versions.",
                            "The driver was probably updated: restart the computer.");
    }
    if (status == InitStatus::Unknown) {
        return brokenDriver(facts.system.hasSlept
                                ? "CUDA was lost when this computer was suspended."
                                : "CUDA fails with an unknown error, as it often does after a suspend.",
                            "Close all programs that use CUDA and run `sudo rmmod nvidia_uvm && sudo "
                            "modprobe nvidia_uvm`, or restart the computer.");
    }
    if (status == InitStatus::NoDevice && facts.visibleDevices) {
        return brokenDriver(fmt::format("CUDA_VISIBLE_DEVICES is {}, which leaves no GPU.",
                                        quotedText(*facts.visibleDevices)),
                            "Unset it. Under Slurm, ask for a GPU with --gres=gpu:1.");
    }
    if (status != InitStatus::Success && facts.system.hasNvidiaCard && !facts.system.hasKernelModule) {
        return brokenDriver(
            "The driver is installed, but its kernel module is not loaded.",
            "Run `sudo modprobe nvidia`. With Secure Boot, the module's key must be enrolled first.");
    }
    return std::nullopt;
}

DoctorCheck diagnoseHeaders(const NvrtcFacts &nvrtc)
{
    if (nvrtc.missingHeaders.empty()) {
        return {CheckStatus::Fine, "Headers", fmt::format("In {}.", nvrtc.includeFolder)};
    }
    return {CheckStatus::Limited, "Headers",
            fmt::format("NVRTC {} has no {}, so kernels that need them do not compile.",
                        toText(nvrtc.version), fmt::join(nvrtc.missingHeaders, ", ")),
            fetchCure, Download::Nvrtc};
}

bool suitsDriver(const NvrtcFacts &nvrtc, Version driver)
{
    return nvrtc.version.major <= driver.major;
}

bool suitsGpu(const NvrtcFacts &nvrtc, const DeviceInfo &gpu)
{
    return !nvrtc.architectures.empty() && nvrtc.architectures.front() <= gpu.computeCapability;
}

} // namespace

std::string_view checkStatusWord(CheckStatus status)
{
    constexpr std::array<std::string_view, 3> words{"ok", "note", "problem"};
    return words.at(static_cast<std::size_t>(status));
}

DoctorCheck diagnoseDriver(const protocol::DriverFacts &facts, const MachineInfo &machine)
{
    if (!machine.cudaProblem && machine.driver) {
        const auto gpus =
            std::ranges::count_if(machine.devices, std::not_fn(&DeviceId::isSimulator), &DeviceInfo::id);
        return {CheckStatus::Fine, "Driver",
                fmt::format("Runs CUDA {} and sees {} ({}).", toText(*machine.driver), countText(gpus, "GPU"),
                            facts.library)};
    }
    if (facts.initStatus == InitStatus::StubLibrary) {
        return brokenDriver(
            facts.library + " is the toolkit's stub, which is only for linking.",
            "Take its folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, or remove that link.");
    }
    if (const std::optional<DoctorCheck> wsl = facts.system.isWsl ? diagnoseWsl(facts) : std::nullopt) {
        return *wsl;
    }
    if (facts.library.empty()) {
        return diagnoseNoLibrary(facts.system);
    }
    const Error problem = machine.cudaProblem.value_or(Error{.cause = "The driver names no version."});
    return diagnoseFailedStart(facts).value_or(brokenDriver(problem.cause, problem.hint));
}

std::vector<DoctorCheck> diagnoseCompilers(const protocol::CompilerFacts &facts)
{
    const auto working = std::ranges::find_if(facts.compilers, &std::string::empty, &NvrtcFacts::loadProblem);
    const bool hasNone = working == facts.compilers.end();
    const auto download = hasNone ? std::optional(Download::Nvrtc) : std::nullopt;
    const CheckStatus damage = hasNone ? CheckStatus::Broken : CheckStatus::Limited;
    const std::string reinstall =
        hasNone ? fmt::format("Install that toolkit again. Or {}", fetchCure) : "Another NVRTC is used.";
    auto checks = mapped(facts.compilers, [&](const NvrtcFacts &nvrtc) -> DoctorCheck {
        if (!nvrtc.loadProblem.empty()) {
            return {damage, "NVRTC", nvrtc.loadProblem, reinstall, download};
        }
        return {CheckStatus::Fine, "NVRTC", fmt::format("{} ({}).", toText(nvrtc.version), nvrtc.library)};
    });
    for (const std::string &library : facts.lackingBuiltins) {
        checks.push_back({damage, "NVRTC",
                          library + " has no libnvrtc-builtins beside it, and compiles nothing without.",
                          reinstall, download});
    }
    if (checks.empty()) {
        checks.push_back({CheckStatus::Broken, "NVRTC",
                          facts.onlyFolder.empty()
                              ? "None was found from NVIDIA's installers, the distribution, conda or pip."
                              : fmt::format("There is none in {}, and WARPGLASS_CUDA allows no other place.",
                                            facts.onlyFolder),
                          fetchCure, Download::Nvrtc});
    }
    if (!hasNone) {
        checks.push_back(diagnoseHeaders(*working));
    }
    return checks;
}

DoctorCheck diagnoseNvcc(const Result<protocol::ToolkitSetup> &toolkit)
{
    if (toolkit) {
        return {CheckStatus::Fine, "nvcc",
                fmt::format("{} at {} builds whole programs.", toText(toolkit->version), toolkit->nvcc)};
    }
    return {CheckStatus::Limited, "nvcc", toolkit.error().cause, toolkit.error().hint,
            platform::pathExists(folderOf(Download::Nvcc)) ? std::nullopt : std::optional(Download::Nvcc)};
}

std::optional<DoctorCheck> diagnoseVersions(const protocol::CompilerFacts &facts, const DeviceInfo &gpu,
                                            Version driver)
{
    constexpr Version oldestOfCuda12{5, 0};
    const auto working = std::ranges::find_if(facts.compilers, &std::string::empty, &NvrtcFacts::loadProblem);
    if (working == facts.compilers.end()) {
        return std::nullopt;
    }
    const std::string named =
        fmt::format("{} (compute capability {})", gpu.name, toText(gpu.computeCapability));
    const auto suited = std::ranges::find_if(facts.compilers, [&](const NvrtcFacts &each) {
        return suitsDriver(each, driver) && suitsGpu(each, gpu);
    });
    if (suited != facts.compilers.end()) {
        return DoctorCheck{CheckStatus::Fine, "Versions",
                           fmt::format("NVRTC {} suits the driver and {}.", toText(suited->version), named)};
    }
    if (gpu.computeCapability < oldestOfCuda12) {
        return DoctorCheck{CheckStatus::Broken, "Versions", named + " is too old for CUDA 12 and later.",
                           "Use the simulator."};
    }
    if (driver.major < 12) {
        return DoctorCheck{CheckStatus::Broken, "Versions",
                           fmt::format("The driver runs only CUDA {}.", toText(driver)),
                           "Install driver 525 or later."};
    }
    if (!suitsGpu(*working, gpu)) {
        return DoctorCheck{CheckStatus::Broken, "Versions",
                           fmt::format("CUDA {} has dropped {}.", working->version.major, named), fetchCure,
                           Download::Nvrtc};
    }
    return DoctorCheck{CheckStatus::Broken, "Versions",
                       fmt::format("The driver runs CUDA {}, and is older than the toolkit, {}.",
                                   toText(driver), toText(working->version)),
                       fmt::format("Update the driver. Or {}", fetchCure), Download::Nvrtc};
}

} // namespace warpglass::tools
