#include "core/experiment/program/ProgramRun.h"

#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/program/ProgramOutcome.h"
#include "core/hardware/GpuProfiles.h"
#include "core/platform/Host.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

namespace warpglass::experiment {
namespace {

using namespace std::chrono_literals;
using platform::OutputChannel;
using platform::StreamRoute;
using Variables = std::map<std::string, std::string>;

/// The time that a program has to say where it was, and that a build has to tidy up.
constexpr double millisecondsToEnd = 3000;

void prependTo(Variables &variables, const char *name, const std::string &entries)
{
    const std::string before = platform::environment(name);
    variables[name] = before.empty() ? entries : entries + ':' + before;
}

/// The chosen GPU is the program's first.
std::string visibleDevices(const MachineInfo &machine, const DeviceInfo &chosen)
{
    std::string list = chosen.uuid;
    for (const DeviceInfo &other : machine.devices) {
        list += other.id.isSimulator() || other.id == chosen.id ? "" : ',' + other.uuid;
    }
    return list;
}

class ProgramRun
{
public:
    ProgramRun(const ProgramRequest &request, const Progress &progress)
        : m_request(request)
        , m_progress(progress)
    {}

    Result<> perform()
    {
        programRecord.sourceName = m_request.mainSource;
        WARPGLASS_TRY(prepare());
        std::vector<std::string> words = m_request.arguments;
        if (!m_request.nvccWords.empty()) {
            words.insert(words.begin(), executable());
            WARPGLASS_TRY(build());
        }
        WARPGLASS_TRY(m_progress.reach("Running", 0, 1));
        record.outcome.emplace();
        const ProgramFacts facts{folder(), m_settings, program::steadyTime(),
                                 std::filesystem::file_time_type::clock::now()};
        const auto keep = [this](OutputChannel channel, std::string_view text) { keepOutput(channel, text); };
        const auto exitCode = watch({std::move(words), runVariables(), m_request.folder}, m_request.route,
                                    keep, m_request.timeout);
        if (!exitCode) {
            record.outcome.reset();
            return fail(ErrorCode::BadArgument, exitCode.error().cause);
        }
        programRecord.exitCode = *exitCode;
        return concludeProgram(facts, m_interruption, record, programRecord);
    }

    RunRecord record;
    ProgramRecord programRecord;

private:
    program::RunFolder folder() const { return program::RunFolder(programRecord.folder->path()); }

    /// It has the name that the program would have had, which it may print.
    std::string executable() const
    {
        const auto source = std::ranges::find_if(
            m_request.nvccWords, [](const std::string &word) { return word.ends_with(".cu"); });
        return folder().path() / "bin"
               / (source != m_request.nvccWords.end() ? std::filesystem::path(*source).stem() : "program");
    }

    Result<> prepare()
    {
        const auto device = m_request.device.isSimulator()
                                ? withProfile({}, m_request.device.model)
                                : chooseDevice(m_request.machine, m_request.device);
        WARPGLASS_TRY(device);
        record.device = *device;
        WARPGLASS_TRY(m_progress.reach("Looking for nvcc", 0, 1));
        const auto toolkit = prepareToolkit();
        WARPGLASS_TRY(toolkit);
        auto scratch = platform::ScratchFolder::create();
        WARPGLASS_TRY(scratch);
        programRecord.folder = std::make_shared<platform::ScratchFolder>(std::move(*scratch));
        m_settings = {.toolkit = *toolkit,
                      .mainSource = m_request.mainSource,
                      .device = m_request.device,
                      .computeCapability = device->computeCapability,
                      .deviceCount = m_request.deviceCount,
                      .checks = m_request.checks && m_request.device.isSimulator(),
                      .samples = m_request.samples,
                      .captures = m_request.captures,
                      .parentId = platform::processId()};
        return program::saveMessage(folder().settingsFile(), m_settings);
    }

    Variables runVariables() const
    {
        const protocol::ToolkitSetup &toolkit = m_settings.toolkit;
        const std::filesystem::path runtime = platform::helperPath(program::runtimeLibraryName);
        const std::filesystem::path wrapper = std::filesystem::path(toolkit.mirror) / "bin/nvcc";
        Variables variables{{program::RunFolder::variable, folder().path()},
                            {"NVTX_INJECTION64_PATH", runtime}};
        if (m_request.nvccWords.empty()) {
            variables.insert(
                {{"CUDA_HOME", toolkit.mirror}, {"CUDA_PATH", toolkit.mirror}, {"CUDACXX", wrapper}});
            prependTo(variables, "PATH", wrapper.parent_path());
        }
        if (m_request.device.isSimulator()) {
            prependTo(variables, "LD_LIBRARY_PATH", runtime.parent_path().string() + ':' + toolkit.standIns);
        } else {
            prependTo(variables, "LD_LIBRARY_PATH", std::filesystem::path(toolkit.cudart).parent_path());
            prependTo(variables, "LD_PRELOAD", toolkit.standIns + '/' + program::tracerLibraryName);
            variables["CUDA_VISIBLE_DEVICES"] = visibleDevices(m_request.machine, *record.device);
        }
        return variables;
    }

    Result<> build()
    {
        WARPGLASS_TRY(m_progress.reach("Building", 0, 1));
        const Stopwatch building;
        std::error_code reportedByNvcc;
        std::filesystem::create_directory(folder().path() / "bin", reportedByNvcc);
        std::vector<std::string> words = m_request.nvccWords;
        words.insert(words.begin(), platform::helperPath(program::wrapperName));
        words.insert(words.end(), {"-o", executable()});
        const auto keep = [this](OutputChannel, std::string_view text) {
            programRecord.buildLog += text;
            passOn(OutputChannel::Errors, text);
        };
        const auto exitCode =
            watch({std::move(words), {{program::RunFolder::variable, folder().path()}}, m_request.folder},
                  StreamRoute::Logged, keep, {});
        WARPGLASS_TRY(exitCode);
        record.times.compile = building.elapsed();
        if (m_interruption || exitCode->isInterrupt()) {
            return fail(ErrorCode::Stopped, "Stopped before the program was built.");
        }
        return concludeBuild(folder(), executable(), exitCode->isSuccess(), programRecord);
    }

    void passOn(OutputChannel channel, std::string_view text) const
    {
        if (m_request.onOutput) {
            m_request.onOutput(channel, text);
        }
    }

    void keepOutput(OutputChannel channel, std::string_view text)
    {
        std::string &kept = channel == OutputChannel::Output ? record.outcome->output : programRecord.errors;
        record.outcome->outputCut |= kept.size() + text.size() > maxProgramOutputBytes;
        kept += text.substr(0, maxProgramOutputBytes - kept.size());
        passOn(channel, text);
    }

    std::size_t terminateAll(platform::Termination how) const
    {
        return platform::terminateProcessesWith(program::RunFolder::variable, folder().path(), how);
    }

    std::optional<Error> reasonToEnd(double elapsed, std::optional<std::chrono::milliseconds> timeout) const
    {
        if (m_progress.stop.stop_requested()) {
            return Error{ErrorCode::Stopped, "Stopped"};
        }
        if (const double limit = timeout ? static_cast<double>(timeout->count()) : elapsed; elapsed > limit) {
            return Error{ErrorCode::TimedOut, "The program timed out after " + durationText(limit),
                         m_settings.checks
                             ? "Allow more time, or make a big program faster with --no-check. "
                               "If it never gets further, look at the loop there."
                             : "Allow more time. If it never gets further, look at the loop there."};
        }
        return std::nullopt;
    }

    Result<platform::ExitCode> watch(platform::Invocation invocation, StreamRoute route,
                                     const platform::OutputHandler &onOutput,
                                     std::optional<std::chrono::milliseconds> timeout)
    {
        auto process = platform::WatchedProcess::start(std::move(invocation), route, onOutput);
        WARPGLASS_TRY(process);
        Stopwatch running;
        std::string typed;
        std::optional<platform::ExitCode> exitCode;
        while (!(exitCode = process->poll(10ms))) {
            if (route == StreamRoute::Terminal && m_request.takeInput) {
                typed += m_request.takeInput();
                typed.erase(0, process->type(typed));
            }
            if (m_interruption && running.elapsed() > millisecondsToEnd) {
                terminateAll(platform::Termination::Kill);
                process->kill();
            } else if (const auto reason = reasonToEnd(running.elapsed(), timeout);
                       reason && !m_interruption) {
                m_interruption = reason;
                terminateAll(platform::Termination::Interrupt);
                running.lap();
            }
        }
        // A shell or make may end at Ctrl-C before the program has said where it was.
        running.lap();
        while ((m_interruption || exitCode->isInterrupt())
               && terminateAll(platform::Termination::Interrupt) != 0
               && running.elapsed() < millisecondsToEnd) {
            std::this_thread::sleep_for(10ms);
        }
        while (terminateAll(platform::Termination::Kill) != 0 && running.elapsed() < 2 * millisecondsToEnd) {
            std::this_thread::sleep_for(1ms);
        }
        return *exitCode;
    }

    const ProgramRequest &m_request;
    const Progress &m_progress;
    protocol::RunSettings m_settings;
    std::optional<Error> m_interruption; ///< Its cause is a sentence without its end.
};

} // namespace

RunRecord runProgram(const ProgramRequest &request, const Progress &progress)
{
    ProgramRun run(request, progress);
    if (const Result<> done = run.perform(); !done) {
        run.record.error = done.error();
    }
    run.record.program = std::make_shared<const ProgramRecord>(std::move(run.programRecord));
    return std::move(run.record);
}

Result<protocol::ToolkitSetup> prepareToolkit()
{
    platform::ScratchFolder::removeAbandoned();
    const auto scratch = platform::ScratchFolder::create();
    WARPGLASS_TRY(scratch);
    const std::string file = scratch->path() / "toolkit";
    const auto prepared =
        platform::runTool({{platform::helperPath(program::wrapperName), "--prepare", file}});
    if (!prepared) {
        return fail(ErrorCode::NoCompiler, prepared.error().cause, "Install Warpglass again.");
    }
    if (!prepared->exitCode.isSuccess()) {
        return fail(
            prepared->exitCode.isInterrupt() ? ErrorCode::Stopped : ErrorCode::NoCompiler,
            fmt::format("The search for nvcc {}. {}", prepared->exitCode.text(), trimmed(prepared->log)));
    }
    return program::load<protocol::ToolkitSetup>(file);
}

} // namespace warpglass::experiment
