#include "core/experiment/program/ProgramRun.h"

#include "core/base/Containers.h"
#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/program/ProgramOutcome.h"
#include "core/hardware/GpuProfiles.h"
#include "core/platform/Files.h"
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
        if (m_request.earlierBuild) {
            words.insert(words.begin(), m_request.earlierBuild->executable);
        } else if (!m_request.nvccWords.empty()) {
            words.insert(words.begin(), executable());
            WARPGLASS_TRY(build());
            programRecord.executable = executable();
        }
        WARPGLASS_TRY(m_progress.reach("Running", 0, 1));
        record.outcome.emplace();
        const ProgramFacts facts{folder(),
                                 m_settings,
                                 program::steadyTime(),
                                 std::filesystem::file_time_type::clock::now(),
                                 m_request.isolation.has_value(),
                                 m_request.suppressions};
        const auto keep = std::bind_front(&ProgramRun::keepOutput, this);
        const auto exitCode =
            watch({std::move(words), runVariables(), m_request.folder}, Stage::Running, keep);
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
    enum class Stage { Building, Running };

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
        if (m_request.isolation && !m_request.device.isSimulator()) {
            return fail(ErrorCode::BadArgument,
                        "A sandbox has no GPU, so this program runs only on the simulator.",
                        "Choose the simulator, or save a copy of the program as your own.");
        }
        const auto device = m_request.device.isSimulator()
                                ? withProfile({}, m_request.device)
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
                      .parentId = platform::processId(),
                      .skipsLaunches = m_request.skipsLaunches};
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
        platform::makeFolder(folder().path() / "bin");
        std::vector<std::string> words = m_request.nvccWords;
        words.insert(words.begin(), platform::helperPath(program::wrapperName));
        words.insert(words.end(), {"-o", executable()});
        const auto keep = [this](OutputChannel, std::string_view text) {
            programRecord.buildLog += text;
            m_printedBytes += text.size();
            passOn(OutputChannel::Errors, text);
        };
        const auto exitCode =
            watch({std::move(words), {{program::RunFolder::variable, folder().path()}}, m_request.folder},
                  Stage::Building, keep);
        WARPGLASS_TRY(exitCode);
        record.times.compile = building.elapsed();
        if (m_interruption || exitCode->isInterrupt()) {
            const Error why = m_interruption.value_or(Error{ErrorCode::Stopped, "Stopped"});
            return fail(why.code, why.cause + " before the program was built.");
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
        m_printedBytes += text.size();
        passOn(channel, text);
    }

    std::size_t terminateAll(platform::Termination how) const
    {
        return platform::terminateProcessesWith(program::RunFolder::variable, folder().path(), how);
    }

    std::optional<Error> reasonToEnd(double elapsed, Stage stage) const
    {
        if (m_progress.stop.stop_requested()) {
            return Error{ErrorCode::Stopped, "Stopped"};
        }
        const auto limit =
            static_cast<double>(m_request.timeout.value_or(std::chrono::milliseconds::max()).count());
        if (stage == Stage::Running && elapsed > limit) {
            return Error{ErrorCode::TimedOut, "The program timed out after " + durationText(limit),
                         m_settings.checks
                             ? "Allow more time, or make a big program faster with --no-check. "
                               "If it never gets further, look at the loop there."
                             : "Allow more time. If it never gets further, look at the loop there."};
        }
        return m_request.isolation ? passedLimit() : std::nullopt;
    }

    std::optional<Error> passedLimit() const
    {
        if (m_printedBytes > maxIsolatedOutputBytes) {
            return Error{ErrorCode::OutOfMemory, "It printed more than " + bytesText(maxIsolatedOutputBytes)};
        }
        if (!folder().isSmallerThan(maxIsolatedFolderBytes)) {
            return Error{ErrorCode::OutOfMemory,
                         "It wrote too many files, or more than " + bytesText(maxIsolatedFolderBytes)};
        }
        return std::nullopt;
    }

    /// It has a cache of its own, since the user's holds others' code, and must not get any of its making.
    Result<platform::Invocation> isolated(platform::Invocation invocation, Stage stage) const
    {
        const std::filesystem::path built =
            (m_request.earlierBuild ? *m_request.earlierBuild : programRecord).folder->path();
        const std::filesystem::path installation = platform::installationFolder();
        invocation.environment["XDG_CACHE_HOME"] = built / "cache";
        platform::Permissions permissions{{m_request.folder, m_request.mainSource, built,
                                           m_settings.toolkit.mirror, platform::helperPath({}),
                                           installation / "lib"},
                                          folder().path(),
                                          stage == Stage::Building};
        appendTo(permissions.readable, m_request.headerFolders);
        permissions.readable.emplace_back(m_settings.toolkit.root);
        platform::Isolation isolation = *m_request.isolation;
        isolation.hidden.push_back(installation / "share/warpglass");
        return platform::isolated(invocation, isolation, permissions);
    }

    Result<platform::ExitCode> watch(const platform::Invocation &invocation, Stage stage,
                                     const platform::OutputHandler &onOutput)
    {
        const StreamRoute route = stage == Stage::Building ? StreamRoute::Logged : m_request.route;
        auto process = (m_request.isolation ? isolated(invocation, stage) : invocation)
                           .and_then([&](platform::Invocation command) {
                               return platform::WatchedProcess::start(std::move(command), route, onOutput);
                           });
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
            } else if (const auto reason = reasonToEnd(running.elapsed(), stage); reason && !m_interruption) {
                m_interruption = reason;
                terminateAll(platform::Termination::Interrupt);
                running.lap();
            }
        }
        endRemainingProcesses(m_interruption || exitCode->isInterrupt());
        if (m_request.isolation) {
            folder().removeAllButPlainFiles();
        }
        return *exitCode;
    }

    /// A shell or make may end at Ctrl-C before the program has said where it was.
    void endRemainingProcesses(bool wasInterrupted) const
    {
        const Stopwatch running;
        while (wasInterrupted && terminateAll(platform::Termination::Interrupt) != 0
               && running.elapsed() < millisecondsToEnd) {
            std::this_thread::sleep_for(10ms);
        }
        while (terminateAll(platform::Termination::Kill) != 0 && running.elapsed() < 2 * millisecondsToEnd) {
            std::this_thread::sleep_for(1ms);
        }
    }

    const ProgramRequest &m_request;
    const Progress &m_progress;
    protocol::RunSettings m_settings;
    std::size_t m_printedBytes = 0;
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

std::vector<std::string> nvccFlagsFor(const SourceFile &source, const CompileOptions &options)
{
    // The toolkit's libraries need C++17, which is nvcc's default.
    std::vector<std::string> flags{
        options.standard == LanguageStandard::Cpp20 ? "-std=c++20" : "",
        options.fastMath ? "-use_fast_math" : "", options.debug ? "-G" : "",
        options.maxRegisters ? fmt::format("-maxrregcount={}", *options.maxRegisters) : "",
        contains(source.text, "__device__") && contains(source.text, "thrust") ? "--extended-lambda" : ""};
    std::erase(flags, "");
    for (const std::string &define : options.defines) {
        flags.push_back("-D" + define);
    }
    for (const std::string &folder : options.includePaths) {
        flags.push_back("-I" + folder);
    }
    for (const char *library : {"cublas", "curand"}) {
        if (contains(source.text, fmt::format("<{}.h>", library))
            || contains(source.text, fmt::format("<{}_v2.h>", library))) {
            flags.push_back(fmt::format("-l{}", library));
        }
    }
    return flags;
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
