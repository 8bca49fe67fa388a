#include "core/tools/lessons/Attempt.h"

#include <fmt/format.h>

namespace warpglass::tools {

bool isNoFaultOfTheAttempt(const Error &error)
{
    return error.code == ErrorCode::Stopped || error.code == ErrorCode::NoCompiler;
}

Verdict verdictOf(ErrorCode code)
{
    switch (code) {
    case ErrorCode::TimedOut:
    case ErrorCode::OutOfMemory:
    case ErrorCode::WorkerLost:
        return Verdict::OverLimit;
    case ErrorCode::BadArgument:
    case ErrorCode::BadLaunch:
        return Verdict::BadLaunch;
    case ErrorCode::BadFile:
        return Verdict::Refused;
    case ErrorCode::KernelFault:
        return Verdict::Finding;
    default:
        return Verdict::Unchecked;
    }
}

Assessment assessCompileError(std::span<const Diagnostic> diagnostics, const std::string &sourceName,
                              const Error &summary)
{
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != diagnostics.end() && error->message.starts_with("out of memory")) {
        return {Verdict::OverLimit, "The compiler ran out of memory."};
    }
    if (error != diagnostics.end() && error->file == sourceName && error->line > 0) {
        return {.verdict = Verdict::CompileError,
                .message = error->hint.empty() ? error->message : error->message + ". " + error->hint,
                .line = error->line};
    }
    return {.verdict = Verdict::CompileError, .message = summary.cause};
}

Assessment assessConduct(const experiment::RunRecord &record)
{
    if (record.outcome && !record.outcome->findings.empty()) {
        const Finding &first = record.outcome->findings.front();
        const int line = first.location.lineInSource();
        return {.verdict = Verdict::Finding,
                .message = line != 0 ? first.message : record.placedMessage(first),
                .line = line != 0 ? std::optional(line) : std::nullopt,
                .findingKind = first.kind};
    }
    if (record.error && record.error->code != ErrorCode::ProgramFailed) {
        const Verdict verdict = verdictOf(record.error->code);
        const bool needsHint = verdict == Verdict::BadLaunch || record.error->code == ErrorCode::Unchecked;
        return {.verdict = verdict, .message = needsHint ? record.error->message() : record.error->cause};
    }
    return {};
}

tl::unexpected<Error> failForSolution(const Lesson &lesson, std::size_t index, const std::string &why)
{
    return fail(ErrorCode::BadFile, fmt::format("The solution of {} fails with {}: {}", lesson.folder,
                                                lesson.caseText(index), why));
}

} // namespace warpglass::tools
