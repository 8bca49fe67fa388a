#include "core/cli/CommandLine.h"

#include "core/cli/Flags.h"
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

bool write(std::FILE *stream, std::string_view text)
{
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool print(const Report &report, OutputFormat format)
{
    if (format == OutputFormat::ForScripts) {
        return write(stdout, jsonOf(report));
    }
    write(stderr, diagnosticsTextOf(report));
    const bool written = write(stdout, textOf(report));
    write(stderr, failureTextOf(report));
    return written;
}

} // namespace

int runCommandLine(const std::vector<std::string> &words)
{
    const Invocation invocation = parseFlags(words);
    Report report;
    const Result<> done =
        invocation.command ? (*invocation.command)->execute(report) : fail(invocation.command.error());
    if (!done) {
        report.error = done.error();
    }
    if (!print(report, invocation.format)) {
        std::perror("warpglass: The output could not be written");
        return MachineAtFault;
    }
    return done ? Fine : exitStatusOf(done.error().code);
}

} // namespace warpglass::cli
