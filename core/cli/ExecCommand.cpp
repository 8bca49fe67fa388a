#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/ReportFiles.h"
#include "core/cli/RunFlags.h"
#include "core/experiment/Runner.h"
#include "core/experiment/files/GpuProfileFile.h"
#include "core/experiment/program/Capture.h"
#include "core/experiment/program/ProgramRun.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/report/TimelineText.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

constexpr const char *execUsage =
    "  warpglass exec FILE.cu.. [nvcc's flags] [-- ARGUMENTS]\n"
    "  warpglass exec -- COMMAND..      such as `make run`, which then finds our nvcc\n\n"
    "The program keeps its input, its output and its exit status. If that is 0 and something was found, it "
    "is 1.";

/// Launch `number` goes to `path`, which is empty for a name of our choice.
struct WantedCapture
{
    std::uint32_t number = 0;
    std::string path;
};

Result<WantedCapture> parseCapture(const std::string &text)
{
    const std::size_t equals = text.find('=');
    const std::uint32_t number = parseNumber<std::uint32_t>(text.substr(0, equals)).value_or(0);
    const std::string path = equals == std::string::npos ? "" : text.substr(equals + 1);
    if (number == 0 || (!path.empty() && !path.ends_with(".warp.toml"))) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("--capture takes N or N=FILE.warp.toml, not {}.", quotedText(text)),
                    "Launches count from 1.");
    }
    return WantedCapture{number - 1, path};
}

/// Empty if there are several.
std::string onlySourceIn(std::vector<std::string> words)
{
    std::erase_if(words,
                  [](const std::string &word) { return word.starts_with('-') || !word.ends_with(".cu"); });
    return words.size() == 1 ? std::filesystem::absolute(words.front()).lexically_normal().string() : "";
}

Result<> saveWanted(const WantedCapture &wanted, const experiment::ProgramRecord &program, Report &report)
{
    const protocol::CapturedLaunch *launch = program.capture(wanted.number);
    if (launch == nullptr) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There was no launch {} to capture: the program made {}.", wanted.number + 1,
                                program.launchCount));
    }
    const auto path = wanted.path.empty() ? experiment::captureFileName(*launch) : wanted.path;
    const auto files =
        path.and_then([launch](const std::string &file) { return experiment::saveCapture(*launch, file); });
    WARPGLASS_TRY(files);
    appendTo(report.exportedFiles, *files);
    const bool hasGaps = std::ranges::any_of(launch->buffers, &protocol::CapturedBuffer::isPartlyUnset);
    report.sections.push_back(
        {fmt::format("Saved launch {} as {}.{}\n", wanted.number + 1, *path,
                     hasGaps ? " A buffer that was unset in part counts as set there." : "")});
    return {};
}

class ExecCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addText({"--device", "sim[:GPU]|ORDINAL",
                       "The simulator, which checks, or else a GPU of this computer's (sim)"},
                      m_device);
        flags.addInteger({"--gpus", "N", "How many devices are simulated (1)"}, m_deviceCount, 1,
                         experiment::maxSimulatedDevices);
        flags.addSwitch("--no-check", m_skipsChecks,
                        "Simulate faster, without looking for races and unset values");
        flags.addSwitch("--no-sampling", m_checksAll,
                        "Make every check on every block of every launch, however long it takes");
        flags.addReal({"--timeout", "SECONDS", "Stop the program after this long. 0 is never (0)"},
                      m_timeoutSeconds, 0, 1e6);
        flags.addList(
            {"--capture", "N[=FILE]", "Save launch N, with its real arguments and buffers, as an experiment"},
            m_captures);
        flags.addText({"--trace", "FILE.json", "Write the timeline, for Perfetto"}, m_trace);
        m_suppressions.declare(flags);
        m_reports.declare(flags);
        flags.addForeignWords(m_words);
        flags.setFooter(execUsage);
    }

    Result<> execute(Report &report) const override
    {
        WARPGLASS_TRY(m_reports.applyTo(report));
        std::vector<WantedCapture> captures;
        for (const std::string &text : m_captures) {
            WARPGLASS_TRY(parseCapture(text).map(
                [&captures](WantedCapture capture) { captures.push_back(std::move(capture)); }));
        }
        Waiter waiter(Waiter::Status::Hidden);
        auto request = requestOf(captures, waiter);
        WARPGLASS_TRY(request);
        const experiment::RunRecord &run =
            report.run.emplace(waiter.perform(std::bind_front(experiment::runProgram, *request)));
        report.summary = run.verdict();
        if (m_reports.wantsPage()) {
            addProgramDetails(report, waiter);
        }
        const Result<> saved = run.outcome ? saveFiles(captures, run, report) : Result<>();
        if (run.error && !saved) {
            report.sections.push_back({saved.error().message() + '\n'});
        }
        return run.error ? fail(*run.error) : saved;
    }

private:
    Result<> checkWords(const DeviceId &device) const
    {
        const std::vector<std::string> &words = m_words.unknown;
        if (words.empty() && m_words.afterDashes.value_or(words).empty()) {
            return fail(ErrorCode::BadArgument, "There is nothing to run.",
                        "Give a .cu file, or a command after `--`.");
        }
        for (const std::string &word : words) {
            if (word.starts_with("--via") || word.starts_with("--remote")) {
                return fail(ErrorCode::BadArgument, "A program runs only on this computer.",
                            "Save a launch with --capture, and run that experiment with --via.");
            }
            if (!word.starts_with('-') && word.ends_with(".cu") && !platform::pathExists(word)) {
                return fail(ErrorCode::BadFile, fmt::format("There is no file {}.", word));
            }
        }
        if (m_trace && !lowered(*m_trace).ends_with(".json")) {
            return fail(ErrorCode::BadArgument, "The file of --trace must end in .json.");
        }
        if (!device.isSimulator() && (m_deviceCount != 1 || !m_captures.empty() || m_checksAll)) {
            return fail(ErrorCode::BadArgument, "--gpus, --capture and --no-sampling need the simulator.",
                        "Leave out --device.");
        }
        return {};
    }

    Result<experiment::ProgramRequest> requestOf(const std::vector<WantedCapture> &captures,
                                                 Waiter &waiter) const
    {
        const auto named = experiment::loadDevice(m_device);
        WARPGLASS_TRY(named);
        experiment::ProgramRequest request{.nvccWords = m_words.unknown,
                                           .arguments =
                                               m_words.afterDashes.value_or(std::vector<std::string>()),
                                           .mainSource = onlySourceIn(m_words.unknown),
                                           .device = named->value_or(DeviceId::simulator()),
                                           .deviceCount = m_deviceCount,
                                           .checks = !m_skipsChecks,
                                           .samples = !m_checksAll,
                                           .route = m_words.asksForJson ? platform::StreamRoute::Captured
                                                                        : platform::StreamRoute::Inherited};
        WARPGLASS_TRY(checkWords(request.device));
        const auto suppressions = m_suppressions.load();
        WARPGLASS_TRY(suppressions);
        request.suppressions = *suppressions;
        request.captures.launches = mapped(captures, &WantedCapture::number);
        if (m_reports.wantsPage() && request.device.isSimulator()) {
            request.captures.spareBytes = pageCaptureBytes;
        }
        request.timeout = timeLimitOf(m_timeoutSeconds);
        if (!m_words.asksForJson) {
            request.onOutput = [](platform::OutputChannel, std::string_view text) {
                fmt::print(stderr, "{}", text);
            };
        }
        if (!request.device.isSimulator()) {
            experiment::Runner runner;
            const auto machine = waiter.resultOf(runner.machine());
            WARPGLASS_TRY(machine);
            request.machine = *machine;
        }
        return request;
    }

    Result<> saveFiles(const std::vector<WantedCapture> &captures, const experiment::RunRecord &run,
                       Report &report) const
    {
        if (m_trace) {
            WARPGLASS_TRY(platform::writeFile(*m_trace, traceEventsOf(run)));
            report.exportedFiles.push_back(*m_trace);
            if (const Timeline &timeline = run.program->timeline;
                timeline.callCount > timeline.calls.size()) {
                report.sections.push_back(
                    {fmt::format("{} has the first {} of {}.\n", *m_trace, groupedText(timeline.calls.size()),
                                 countText(timeline.callCount, "call"))});
            }
        }
        for (const WantedCapture &capture : captures) {
            WARPGLASS_TRY(saveWanted(capture, *run.program, report));
        }
        return {};
    }

    ForeignWords m_words;
    std::string m_device = "sim";
    int m_deviceCount = 1;
    bool m_skipsChecks = false;
    bool m_checksAll = false;
    double m_timeoutSeconds = 0;
    std::vector<std::string> m_captures;
    std::optional<std::string> m_trace;
    SuppressionFlag m_suppressions;
    ReportFlags m_reports;
};

} // namespace

std::unique_ptr<Command> makeExecCommand()
{
    return std::make_unique<ExecCommand>();
}

} // namespace warpglass::cli
