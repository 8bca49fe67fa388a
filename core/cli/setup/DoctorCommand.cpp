#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/platform/Host.h"
#include "core/report/Json.h"
#include "core/tools/doctor/Doctor.h"
#include "core/tools/doctor/NvrtcFetch.h"

#include <fmt/format.h>

#include <iostream>

namespace warpglass::cli {
namespace {

using tools::DoctorReport;

Json checkJson(const tools::DoctorCheck &check)
{
    return {{"topic", check.topic},
            {"status", checkStatusWord(check.status)},
            {"message", check.finding},
            {"cure", check.cure}};
}

ReportSection sectionOf(const DoctorReport &found)
{
    return {found.text(), [found](Json &json) {
                json["checks"] = listOf(found.checks, checkJson);
                json["devices"] = listOf(found.machine.value_or(MachineInfo()).devices, deviceJson);
            }};
}

/// False, without asking, if no person is there to answer.
bool agreesToFetch(const DoctorReport &found)
{
    if (!platform::inputIsTerminal() || !platform::errorsGoToTerminal()) {
        return false;
    }
    fmt::print(stderr, "{}\n{} [y/N] ", found.text(), tools::fetchQuestion());
    std::string answer;
    std::getline(std::cin, answer);
    return QStringList{"y", "yes"}.contains(QString::fromStdString(answer).trimmed(), Qt::CaseInsensitive);
}

/// Lets Ctrl-C stop `work`, which takes a Progress and waits. The progress is not shown.
template <class Work>
auto stoppably(Work work)
{
    return Waiter().perform([&work](const Progress &progress) { return work(Progress{progress.stop}); });
}

Result<> fetch()
{
    fmt::print(stderr, "Fetching NVRTC into {}\n", tools::nvrtcFolder().string());
    return stoppably(tools::fetchNvrtc);
}

class DoctorCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        m_link.declare(flags);
        flags.addSwitch("--fetch-nvrtc", m_fetches,
                        "First download NVRTC 12.9 and the headers (200 MB), without asking");
    }

    Result<> execute(Report &report) const override
    {
        const auto link = m_link.clientOptions();
        WARPGLASS_TRY(link);
        const auto examine = std::bind_front(tools::examineInstallation, *link);
        WARPGLASS_TRY(m_fetches ? fetch() : Result<>());
        DoctorReport found = stoppably(examine);
        if (found.wantsNvrtc() && !m_fetches && agreesToFetch(found)) {
            WARPGLASS_TRY(fetch());
            found = stoppably(examine);
        }
        report.sections.push_back(sectionOf(found));
        report.summary = found.summary();
        return found.error ? fail(*found.error) : Result<>();
    }

private:
    LinkFlags m_link;
    bool m_fetches = false;
};

} // namespace

std::unique_ptr<Command> makeDoctorCommand()
{
    return std::make_unique<DoctorCommand>();
}

} // namespace warpglass::cli
