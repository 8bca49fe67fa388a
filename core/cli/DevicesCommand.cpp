#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/cli/measure/DeviceSections.h"
#include "core/experiment/Runner.h"
#include "core/experiment/files/GpuProfileFile.h"
#include "core/hardware/GpuProfiles.h"
#include "core/platform/FileWriter.h"
#include "core/tools/tuning/Calibrator.h"
#include "core/tools/tuning/DeviceRequests.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QRegularExpression>

namespace warpglass::cli {
namespace {

class DevicesCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addList(
            {"--device", "auto|sim[:GPU]|ORDINAL", "Only this device. Repeat it to set several side by side"},
            m_devices);
        flags.addSwitch("--all", m_listsAll, "Print every attribute that the driver reports");
        flags.addSwitch("--live", m_readsStatus, "Read each GPU's load, clocks, power and processes");
        flags.addSwitch("--test", m_tests, "Measure each GPU's copies, launches and arithmetic");
        flags.addSwitch("--calibrate", m_calibrates,
                        "Measure the best GPU, and write a profile for estimates");
        flags.addText(
            {"-o,--output", "FILE.toml", "Where that profile goes (a new file, named after the GPU)"},
            m_output);
        m_link.declare(flags);
    }

    Result<> execute(Report &report) const override
    {
        const auto link = m_link.clientOptions();
        WARPGLASS_TRY(link);
        experiment::Runner runner(*link);
        const auto compilers = runner.compilers();
        const Result<MachineInfo> machine = runner.machine().result();
        WARPGLASS_TRY(machine);
        const auto shown = devicesToShow(*machine);
        WARPGLASS_TRY(shown);
        report.machine = *machine;
        report.machine->devices = *shown;
        report.compilers = compilers.result();
        report.deviceDetail = m_listsAll ? DeviceDetail::EveryAttribute : DeviceDetail::Summary;
        report.summary =
            fmt::format("Found {} and the simulator.", countText(machine->devices.size() - 1, "GPU"));
        if (m_output && !m_calibrates) {
            return fail(ErrorCode::BadArgument, "--output is for the profile that --calibrate writes.");
        }
        WARPGLASS_TRY(m_readsStatus || m_tests ? measure(runner.client(), report) : Result<>());
        return m_calibrates ? calibrate(runner, report) : Result<>();
    }

private:
    Result<std::vector<DeviceInfo>> devicesToShow(const MachineInfo &machine) const
    {
        std::vector<DeviceInfo> shown;
        for (const std::string &name : m_devices) {
            const auto device = experiment::loadDevice(name).and_then(
                [&](const std::optional<DeviceId> &id) { return chooseDevice(machine, id); });
            WARPGLASS_TRY(device);
            shown.push_back(*device);
        }
        return shown.empty() ? machine.devices : shown;
    }

    Result<> measure(client::Client &client, Report &report) const
    {
        Waiter waiter;
        for (const DeviceInfo &gpu : report.machine->devices) {
            if (m_readsStatus && !gpu.id.isSimulator()) {
                const auto status = waiter.resultOf(tools::readGpuStatus(client, gpu));
                WARPGLASS_TRY(status);
                report.sections.push_back(statusSection(gpu, *status));
            }
            if (m_tests && !gpu.id.isSimulator()) {
                const auto test =
                    waiter.resultOf(tools::testDevice(client, gpu.id, DeviceTestScope::All, waiter.token()));
                WARPGLASS_TRY(test);
                report.sections.push_back(deviceTestSection(gpu, *test));
            }
        }
        if (report.sections.empty()) {
            return fail(ErrorCode::NoDevice,
                        "--live and --test need a GPU: the simulator has no such figures.");
        }
        return {};
    }

    /// A mistake here should not wait for the measuring. Only a file that was named is replaced.
    Result<std::string> profilePathFor(const DeviceInfo &gpu) const
    {
        static const QRegularExpression gaps("[^a-z0-9]+");
        const QString name = QString::fromStdString(gpu.name).toLower().replace(gaps, "-") + ".toml";
        const QFileInfo file(m_output ? QString::fromStdString(*m_output) : name);
        std::string path = file.filePath().toStdString();
        if (file.suffix() != "toml" || path.ends_with(".warp.toml")
            || !QFileInfo(file.absolutePath()).isDir()) {
            return fail(ErrorCode::BadFile, fmt::format("{} is no place for a profile.", quotedText(path)),
                        "Give a file in an existing folder that ends in .toml, and not in .warp.toml.");
        }
        if (file.exists() && !m_output) {
            return fail(ErrorCode::BadFile, fmt::format("{} exists already.", quotedText(path)),
                        "Name it with --output to replace it.");
        }
        return path;
    }

    Result<> calibrate(experiment::Runner &runner, Report &report) const
    {
        const auto gpu = chooseDevice(*report.machine, std::nullopt);
        if (!gpu || gpu->id.isSimulator()) {
            return fail(ErrorCode::NoDevice, "--calibrate needs a GPU.",
                        "Run it on a computer with one, or reach one with --via or --remote.");
        }
        const auto path = profilePathFor(*gpu);
        WARPGLASS_TRY(path);
        const auto profile = Waiter().performOn(runner, tools::calibrate, *gpu);
        WARPGLASS_TRY(profile);
        WARPGLASS_TRY(platform::writeFile(*path, experiment::gpuProfileText(*profile)));
        report.exportedFiles = {*path};
        report.summary = fmt::format(
            "Wrote the profile of {}. Anyone can estimate for it with --device sim:{}", gpu->name, *path);
        return {};
    }

    std::vector<std::string> m_devices;
    bool m_calibrates = false;
    std::optional<std::string> m_output;
    bool m_listsAll = false;
    bool m_readsStatus = false;
    bool m_tests = false;
    LinkFlags m_link;
};

} // namespace

std::unique_ptr<Command> makeDevicesCommand()
{
    return std::make_unique<DevicesCommand>();
}

} // namespace warpglass::cli
