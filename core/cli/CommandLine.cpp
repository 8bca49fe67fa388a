#include "core/cli/CommandLine.h"

#include "core/cli/Flags.h"
#include "core/cli/ReportFiles.h"
#include "core/report/Printers.h"

#include <cstdio>

namespace warpglass::cli {
namespace {

enum ExitStatus { Fine = 0, KernelAtFault = 1, CallAtFault = 2, MachineAtFault = 3 };

ExitStatus exitStatusOf(ErrorCode code)
{
    switch (code) {
    case ErrorCode::CompileError:
    case ErrorCode::KernelFault:
    case ErrorCode::TimedOut:
    case ErrorCode::Stopped:
    case ErrorCode::UnmetExpectation:
    case ErrorCode::ProgramFailed:
        return KernelAtFault;
    case ErrorCode::BadArgument:
    case ErrorCode::BadFile:
    case ErrorCode::BadLaunch:
    case ErrorCode::OutOfMemory:
        return CallAtFault;
    case ErrorCode::NoDevice:
    case ErrorCode::NoCompiler:
    case ErrorCode::Unsupported:
    case ErrorCode::Unchecked:
    case ErrorCode::DriverFailure:
    case ErrorCode::WorkerLost:
        break;
    }
    return MachineAtFault;
}

/// A program's own status stands, unless it is 0 or Warpglass has ended the program.
std::optional<int> programsStatus(const Report &report)
{
    const bool ranToItsEnd =
        report.error->code == ErrorCode::ProgramFailed || report.error->code == ErrorCode::KernelFault;
    if (!ranToItsEnd || !report.run || !report.run->program || report.run->program->exitCode->isSuccess()) {
        return std::nullopt;
    }
    return report.run->program->exitCode->shellStatus();
}

bool write(std::FILE *stream, std::string_view text)
{
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool printForPeople(const Report &report)
{
    write(stderr, diagnosticsTextOf(report));
    // A program has standard output to itself.
    const bool written = write(report.run && report.run->program ? stderr : stdout, textOf(report));
    write(stderr, failureTextOf(report));
    return written;
}

} // namespace

int runCommandLine(const std::vector<std::string> &words)
{
    const auto command = parseCommand(words);
    Report report;
    if (const Result<> done = command ? (*command)->execute(report) : fail(command.error()); !done) {
        report.error = done.error();
    }
    if (const Result<> filed = writeReportFiles(report); !filed) {
        report.sections.push_back({report.error ? filed.error().message() + '\n' : ""});
        report.error = report.error.value_or(filed.error());
        report.isQuiet = false;
    }
    // The flag counts even if the rest is wrong.
    const bool wantsJson = asksForJson(words);
    const bool written = wantsJson ? write(stdout, jsonOf(report)) : report.isQuiet || printForPeople(report);
    if (!written) {
        std::perror("warpglass: The output could not be written");
        return MachineAtFault;
    }
    return report.error ? programsStatus(report).value_or(exitStatusOf(report.error->code)) : Fine;
}

} // namespace warpglass::cli
