#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/platform/Host.h"
#include "core/report/Json.h"
#include "core/tools/doctor/Doctor.h"
#include "core/tools/doctor/Download.h"

#include <fmt/format.h>

#include <iostream>

namespace warpglass::cli {
namespace {

using tools::DoctorReport;
using tools::Download;

Json checkJson(const tools::DoctorCheck &check)
{
    return {{"topic", check.topic},
            {"status", checkStatusWord(check.status)},
            {"message", check.finding},
            {"cure", check.cure}};
}

ReportSection sectionOf(const DoctorReport &found)
{
    return sectionWith(found.text(),
                       {{"checks", listOf(found.checks, checkJson)},
                        {"devices", listOf(found.machine.value_or(MachineInfo()).devices, deviceJson)}});
}

/// False, without asking, if no person is there to answer.
bool agreesToFetch(Download download, const DoctorReport &found)
{
    if (!platform::inputIsTerminal() || !platform::errorsGoToTerminal()) {
        return false;
    }
    fmt::print(stderr, "{}\n{} [y/N] ", found.text(), tools::fetchQuestion(download));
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

Result<> fetchAloud(Download download)
{
    fmt::print(stderr, "Fetching {} into {}\n", nameOf(download), folderOf(download).string());
    return stoppably(std::bind_front(tools::fetch, download));
}

class DoctorCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        m_link.declare(flags);
        flags.addSwitch("--fetch-nvrtc", m_fetchesNvrtc,
                        "First download NVRTC and the headers (200 MB), without asking");
        flags.addSwitch("--fetch-nvcc", m_fetchesNvcc,
                        "First download nvcc, for whole programs (600 MB), without asking");
    }

    Result<> execute(Report &report) const override
    {
        const auto link = m_link.clientOptions();
        WARPGLASS_TRY(link);
        const auto examine = std::bind_front(tools::examineInstallation, *link);
        WARPGLASS_TRY(m_fetchesNvrtc ? fetchAloud(Download::Nvrtc) : Result<>());
        WARPGLASS_TRY(m_fetchesNvcc ? fetchAloud(Download::Nvcc) : Result<>());
        DoctorReport found = stoppably(examine);
        for (const Download download : {Download::Nvrtc, Download::Nvcc}) {
            if (found.wantedDownload() == download && !m_fetchesNvrtc && !m_fetchesNvcc
                && agreesToFetch(download, found)) {
                WARPGLASS_TRY(fetchAloud(download));
                found = stoppably(examine);
            }
        }
        report.sections.push_back(sectionOf(found));
        report.summary = found.summary();
        return found.error ? fail(*found.error) : Result<>();
    }

private:
    LinkFlags m_link;
    bool m_fetchesNvrtc = false;
    bool m_fetchesNvcc = false;
};

} // namespace

std::unique_ptr<Command> makeDoctorCommand()
{
    return std::make_unique<DoctorCommand>();
}

} // namespace warpglass::cli
