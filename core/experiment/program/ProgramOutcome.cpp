#include "core/experiment/program/ProgramOutcome.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/SourceFiles.h"
#include "core/experiment/Checks.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/program/HostLines.h"

#include <fmt/format.h>

namespace warpglass::experiment {
namespace {

namespace fs = std::filesystem;

void backdate(const fs::path &file)
{
    using namespace std::chrono;
    std::error_code gone;
    fs::last_write_time(file, file_clock::from_sys(sys_seconds(sys_days(year(1980) / 1 / 2))), gone);
}

Error compileErrorOf(const ProgramRecord &program)
{
    if (const Diagnostic *error = findBy(program.diagnostics, Severity::Error, &Diagnostic::severity)) {
        const SourceLocation location{error->line, error->file == program.sourceName ? "" : error->file};
        const std::string place = error->line != 0 ? capitalised(toText(location)) + ": " : "";
        return {ErrorCode::CompileError,
                fmt::format("The program does not compile. {}{}.", place, error->message), error->hint};
    }
    const bool lacksMain = contains(program.buildLog, "undefined reference to `main'");
    return {ErrorCode::CompileError,
            lacksMain ? "The program has no main()."
                      : "The program could not be built: nvcc's messages say why.",
            lacksMain ? "`warpglass run` runs a kernel alone." : ""};
}

/// Takes the wrapper's records out of the folder. Fails if its last call did.
Result<> readBuilds(const program::RunFolder &folder, ProgramRecord &program, bool backdatesOutputs)
{
    Result<> last;
    for (const fs::path &file : folder.filesWith(program::buildExtension)) {
        auto build = program::load<protocol::BuildRecord>(file);
        WARPGLASS_TRY(build);
        if (backdatesOutputs) {
            std::ranges::for_each(build->outputs, backdate);
        }
        appendTo(program.diagnostics, std::move(build->diagnostics));
        last = build->succeeded ? Result<>() : fail(build->refusal.value_or(compileErrorOf(program)));
        std::error_code ignored;
        fs::remove(file, ignored);
    }
    return last;
}

void addProcess(protocol::ProcessRecord process, double startTime, JobOutcome &total, ProgramRecord &program)
{
    for (auto [from, to] :
         {std::pair(&process.outcome.findings, &total.findings), {&process.outcome.notes, &total.notes}}) {
        for (Finding &finding : *from) {
            if (finding.launch) {
                finding.launch->index += program.launchCount;
            }
            to->push_back(std::move(finding));
        }
    }
    for (RunningThreads &threads : process.outcome.running) {
        threads.launch.index += program.launchCount;
        total.running.push_back(std::move(threads));
    }
    // Each process counts its launches from 0, and only the first one's numbers are the whole run's.
    if (program.launchCount == 0) {
        program.captures = std::move(process.captures);
    }
    total.milliseconds += process.outcome.milliseconds;
    total.outputCut |= process.outcome.outputCut;
    program.timeline.append(std::move(process.timeline), program.launchCount, process.startTime - startTime);
    program.launchCount += process.launchCount;
    program.readsEventTimes |= process.readsEventTimes;
}

void keepWithin(const fs::path &folder, protocol::ProcessRecord &process)
{
    process.executable.clear();
    std::erase_if(process.captures, [&folder](const protocol::CapturedLaunch &launch) {
        const auto liesOutside = [&folder](const std::string &file) {
            return !file.empty() && !platform::liesWithin(file, folder);
        };
        return liesOutside(launch.unitFile)
               || std::ranges::any_of(launch.buffers, liesOutside, &protocol::CapturedBuffer::file);
    });
}

SourceLocation usersLineIn(const platform::FatalStack &stack, const ProgramFacts &facts)
{
    program::HostLines lines(facts.settings);
    for (const platform::CodeAddress &frame : stack.frames) {
        // An earlier run's folder, beside this one's, may hold the program.
        if (facts.isIsolated && !platform::liesWithin(frame.file, facts.folder.path().parent_path())) {
            continue;
        }
        if (SourceLocation location = lines.locationOf(frame)) {
            return location;
        }
    }
    return {};
}

/// What all of a run's processes say of how it ended.
struct ProgramEnding
{
    bool hasLoadedRuntime = false;
    std::optional<Error> refusal;
    std::optional<SourceLocation> interruptedAt;
};

Result<ProgramEnding> readProcesses(const ProgramFacts &facts, JobOutcome &outcome, ProgramRecord &program)
{
    ProgramEnding ending;
    for (fs::path file : facts.folder.filesWith(program::recordExtension)) {
        auto process = program::load<protocol::ProcessRecord>(file);
        WARPGLASS_TRY(process);
        if (!process->timeline.isConsistent()) {
            return fail(ErrorCode::Unchecked, "The program has damaged the record of its run.");
        }
        if (facts.isIsolated) {
            keepWithin(facts.folder.path(), *process);
        }
        ending.hasLoadedRuntime = true;
        ending.refusal = ending.refusal ? ending.refusal : process->refusal;
        if (std::error_code gone; fs::last_write_time(process->executable, gone) >= facts.fileStartTime) {
            backdate(process->executable); // The host's compiler has linked it.
        }
        const bool isExplained = process->hasExplainedCrash;
        const SourceLocation call = process->interruptedCall;
        addProcess(std::move(*process), facts.startTime, outcome, program);
        const auto stack = platform::loadFatalStack(file.replace_extension(program::stackExtension));
        const SourceLocation line = stack ? usersLineIn(*stack, facts) : SourceLocation();
        if (stack && stack->cause.isInterrupt()) {
            ending.interruptedAt = call ? call : line;
        } else if (stack && !isExplained) {
            outcome.findings.push_back({.kind = FindingKind::Fault,
                                        .location = line,
                                        .message = "The host code " + stack->cause.text() + '.',
                                        .hostLocation = line});
        }
    }
    return ending;
}

Error withWhereItWas(Error interruption, const SourceLocation &hostLine, const JobOutcome &outcome)
{
    if (hostLine) {
        interruption.cause += ", with the host at " + toText(hostLine);
    }
    if (!outcome.running.empty() && outcome.running.front().location) {
        const RunningThreads &most = outcome.running.front();
        interruption.cause += fmt::format("{} {} of launch {} at {}", hostLine ? " and" : ", with",
                                          countText(most.count, "thread"), groupedText(most.launch.index + 1),
                                          toText(most.location));
    }
    interruption.cause += '.';
    return interruption;
}

/// A program that gives up does not tidy up.
void dropNotesOnTidiness(std::vector<Finding> &notes)
{
    std::erase_if(notes, [](const Finding &note) {
        return note.kind == FindingKind::Leak || note.kind == FindingKind::Uncollected;
    });
}

} // namespace

Result<> concludeBuild(const program::RunFolder &folder, const std::string &executable, bool succeeded,
                       ProgramRecord &program)
{
    WARPGLASS_TRY(readBuilds(folder, program, false));
    if (succeeded && !platform::pathExists(executable)) {
        return fail(ErrorCode::BadArgument, "With these flags nvcc makes no program.");
    }
    return succeeded ? Result<>() : fail(compileErrorOf(program));
}

Result<> concludeProgram(const ProgramFacts &facts, const std::optional<Error> &interruption,
                         RunRecord &record, ProgramRecord &program)
{
    const Result<> built = readBuilds(facts.folder, program, !facts.isIsolated);
    JobOutcome &outcome = *record.outcome;
    const auto ending = readProcesses(facts, outcome, program);
    WARPGLASS_TRY(ending);
    program.isChecked = facts.settings.checks && ending->hasLoadedRuntime && !ending->refusal;
    if (interruption || ending->interruptedAt || program.exitCode->isInterrupt()) {
        outcome.end = LaunchEnd::Halted;
        return fail(withWhereItWas(interruption.value_or(Error{ErrorCode::Stopped, "Stopped"}),
                                   ending->interruptedAt.value_or(SourceLocation()), outcome));
    }
    if (!program.exitCode->isSuccess()) {
        dropNotesOnTidiness(outcome.notes);
    }
    if (ending->refusal) {
        return fail(*ending->refusal);
    }
    if (facts.suppressions) {
        record.silenced =
            silence(outcome, *facts.suppressions, program.sourceName, [](const std::string &path) {
                return readSource(path).value_or(StoredSource()).source.text;
            });
    }
    if (!outcome.findings.empty()) {
        return fail(ErrorCode::KernelFault, record.placedMessage(outcome.findings.front()));
    }
    WARPGLASS_TRY(program.exitCode->isSuccess() ? Result<>() : built);
    if (!ending->hasLoadedRuntime && facts.settings.device.isSimulator()) {
        return fail(ErrorCode::Unchecked,
                    "No program used Warpglass's CUDA runtime, so nothing was simulated or checked.",
                    "Was an old program run? Build it within the command, as `make -B` does, with the `nvcc` "
                    "that is on the PATH.");
    }
    WARPGLASS_TRY(checkComplete(outcome));
    if (!program.exitCode->isSuccess()) {
        return fail(ErrorCode::ProgramFailed, fmt::format("The program {}.", program.exitCode->text()));
    }
    return {};
}

} // namespace warpglass::experiment
