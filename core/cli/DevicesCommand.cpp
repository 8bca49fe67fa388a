#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/cli/measure/DeviceSections.h"
#include "core/experiment/Runner.h"
#include "core/hardware/GpuProfiles.h"
#include "core/tools/tuning/DeviceRequests.h"

#include <fmt/format.h>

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
        return m_readsStatus || m_tests ? measure(runner.client(), report) : Result<>();
    }

private:
    Result<std::vector<DeviceInfo>> devicesToShow(const MachineInfo &machine) const
    {
        std::vector<DeviceInfo> shown;
        for (const std::string &name : m_devices) {
            const auto device = deviceNamed(name).and_then(
                [&](std::optional<DeviceId> id) { return chooseDevice(machine, id); });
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

    std::vector<std::string> m_devices;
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
