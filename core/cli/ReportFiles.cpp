#include "core/cli/ReportFiles.h"

#include "core/base/Text.h"
#include "core/experiment/Runner.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/experiment/program/Capture.h"
#include "core/platform/FileWriter.h"
#include "core/report/Printers.h"

#include <fmt/format.h>

#include <set>

namespace warpglass::cli {
namespace {

constexpr std::size_t mostReplays = 4;
constexpr std::chrono::seconds replayTime{5};

bool isPage(const std::string &path)
{
    return lowered(path).ends_with(".html");
}

/// The main source first, and then the files that a message or a call names.
std::vector<std::string> sourcePathsOf(const Report &report)
{
    const experiment::RunRecord &run = *report.run;
    std::set<std::string> others;
    for (const Diagnostic &diagnostic : run.program->diagnostics) {
        others.insert(diagnostic.file);
    }
    for (const ProgramCall &call : run.program->timeline.calls) {
        others.insert(call.location.header);
    }
    for (const auto list : {&JobOutcome::findings, &JobOutcome::notes}) {
        for (const Finding &finding : run.outcome ? (*run.outcome).*list : std::vector<Finding>()) {
            others.insert(finding.location.header);
        }
    }
    for (const ReplayedLaunch &replay : report.replays) {
        for (const SourceFile &file :
             replay.run.compilation ? replay.run.compilation->deviceFiles : std::vector<SourceFile>()) {
            others.insert(file.path);
        }
    }
    std::vector<std::string> paths{run.sourceName()};
    for (const std::string &path : others) {
        if (std::ranges::none_of(
                paths, [&path](const std::string &known) { return platform::isSameFile(known, path); })) {
            paths.push_back(path);
        }
    }
    return paths;
}

/// The launch with the first finding, and then the first of each other kernel.
std::vector<const protocol::CapturedLaunch *> launchesToReplay(const experiment::ProgramRecord &program,
                                                               const protocol::CapturedLaunch *blamed)
{
    std::vector<const protocol::CapturedLaunch *> chosen;
    if (blamed != nullptr) {
        chosen.push_back(blamed);
    }
    for (const protocol::CapturedLaunch &launch : program.captures) {
        if (chosen.size() < mostReplays
            && std::ranges::count(chosen, launch.symbol, &protocol::CapturedLaunch::symbol) == 0) {
            chosen.push_back(&launch);
        }
    }
    std::ranges::sort(chosen, {}, &protocol::CapturedLaunch::number);
    return chosen;
}

experiment::RunRecord replay(const protocol::CapturedLaunch &launch, const experiment::RunRecord &run,
                             experiment::Runner &runner, Waiter &waiter)
{
    const std::string path = run.program->folder->path() / fmt::format("replay{}.warp.toml", launch.number);
    const auto stored = experiment::saveCapture(launch, path).and_then([&path](const auto &) {
        return experiment::loadExperiment(path);
    });
    if (!stored) {
        return {.error = stored.error()};
    }
    const experiment::RunOptions options{
        .device = run.device->id, .timeout = replayTime, .analyses = {.profile = true, .trace = true}};
    return waiter.resultOf(runner.run(stored->experiment, options, waiter.token()));
}

void addReplays(Report &report, Waiter &waiter)
{
    const experiment::RunRecord &run = *report.run;
    const std::vector<Finding> &findings = run.outcome->findings;
    const protocol::CapturedLaunch *blamed = !findings.empty() && findings.front().launch
                                                 ? run.program->capture(findings.front().launch->index)
                                                 : nullptr;
    experiment::Runner runner(client::ClientOptions{.keepSpare = false});
    for (const protocol::CapturedLaunch *launch : launchesToReplay(*run.program, blamed)) {
        report.replays.push_back({launch->number, launch == blamed, replay(*launch, run, runner, waiter)});
    }
}

} // namespace

void ReportFlags::declare(FlagSet &flags)
{
    flags.addList(
        {"--report", "FILE.html|FILE.json", "Also write the report as one page with pictures, or as JSON"},
        files);
    flags.addSwitch("--quiet", isQuiet, "Leave the report to those files, and do not print it");
}

bool ReportFlags::wantsPage() const
{
    return std::ranges::any_of(files, isPage);
}

Result<> ReportFlags::applyTo(Report &report) const
{
    if (isQuiet && files.empty()) {
        return fail(ErrorCode::BadArgument, "--quiet needs --report, or a failure would go untold.");
    }
    for (const std::string &path : files) {
        if (!isPage(path) && !lowered(path).ends_with(".json")) {
            return fail(ErrorCode::BadArgument, "The file of --report must end in .html or .json.");
        }
        WARPGLASS_TRY(platform::FileWriter(path).open());
    }
    report.files = files;
    report.isQuiet = isQuiet;
    return {};
}

void addProgramDetails(Report &report, Waiter &waiter)
{
    const experiment::RunRecord &run = *report.run;
    if (!run.program) {
        return;
    }
    const bool wasCutShort =
        run.error && (run.error->code == ErrorCode::Stopped || run.error->code == ErrorCode::TimedOut);
    if (run.outcome && !wasCutShort) {
        addReplays(report, waiter);
    }
    for (const std::string &path : sourcePathsOf(report)) {
        if (auto stored = readSource(path)) {
            report.sources.push_back(std::move(stored->source));
        }
    }
}

Result<> writeReportFiles(const Report &report)
{
    for (const std::string &path : report.files) {
        WARPGLASS_TRY(platform::writeFile(path, isPage(path) ? htmlOf(report) : jsonOf(report)));
    }
    return {};
}

} // namespace warpglass::cli
