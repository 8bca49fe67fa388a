#include "core/cli/CommandLine.h"

#include "core/cli/Flags.h"
#include "core/report/Printers.h"

#include <algorithm>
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

bool printForPeople(const Report &report)
{
    write(stderr, diagnosticsTextOf(report));
    const bool written = write(stdout, textOf(report));
    write(stderr, failureTextOf(report));
    return written;
}

} // namespace

int runCommandLine(const std::vector<std::string> &words)
{
    const auto command = parseCommand(words);
    Report report;
    const Result<> done = command ? (*command)->execute(report) : fail(command.error());
    if (!done) {
        report.error = done.error();
    }
    // The flag counts even if the rest is wrong.
    const bool wantsJson = std::ranges::count(words, "--json") > 0;
    const bool written = wantsJson ? write(stdout, jsonOf(report)) : printForPeople(report);
    if (!written) {
        std::perror("warpglass: The output could not be written");
        return MachineAtFault;
    }
    return done ? Fine : exitStatusOf(done.error().code);
}

} // namespace warpglass::cli
