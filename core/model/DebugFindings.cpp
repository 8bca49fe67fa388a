#include "core/model/DebugFindings.h"

#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace warpglass {
namespace {

void merge(std::vector<Finding> &optimised, std::vector<Finding> debug)
{
    std::erase_if(optimised, [&](const Finding &finding) {
        return std::ranges::any_of(debug, [&](const Finding &other) { return isSameDefect(finding, other); });
    });
    optimised.insert(optimised.begin(), debug.begin(), debug.end());
}

/// The optimised run cannot tell where a value goes.
void dropDiscardedReads(std::vector<Finding> &optimised, const std::vector<Finding> &debugNotes)
{
    for (Finding note : debugNotes) {
        if (std::exchange(note.kind, FindingKind::Race) == FindingKind::DiscardedRead) {
            std::erase_if(optimised, [&](const Finding &finding) { return isSameDefect(finding, note); });
        }
    }
}

Finding uncheckedNote(const std::string &reason)
{
    return {.kind = FindingKind::Unchecked,
            .message = "Unset values, barriers and local arrays were not fully checked, since that needs an "
                       "unoptimised run. "
                       + reason};
}

std::optional<std::string> unsetVariableIn(const Diagnostic &diagnostic)
{
    constexpr std::string_view before = "variable \"";
    const std::size_t end = diagnostic.message.find("\" is used before its value is set");
    if (!diagnostic.message.starts_with(before) || end == std::string::npos) {
        return std::nullopt;
    }
    return diagnostic.message.substr(before.size(), end - before.size());
}

/// Only the compiler knows the types of `printf`'s arguments. Its warning may be at any line of the call.
void addFormatNotes(std::vector<Finding> &notes, const Compilation &compilation)
{
    for (const Diagnostic &diagnostic : compilation.diagnostics) {
        if (diagnostic.severity != Severity::Warning || !contains(diagnostic.message, "format string")) {
            continue;
        }
        notes.push_back(
            {.kind = FindingKind::Format,
             .location = compilation.image.locationOf(diagnostic.file, diagnostic.line),
             .message = fmt::format(
                 "The format of a `printf` does not fit its arguments: {}. Each conversion takes as many "
                 "bytes as it names, so that value and those after it may come out wrong.",
                 diagnostic.message)});
    }
}

/// One of the compiler's diagnostics, at a line that a launch ran.
struct ReachedDiagnostic
{
    const Diagnostic &diagnostic;
    SourceLocation location;
    LaunchId launch;

    bool isInLaunchOf(const Finding &finding) const
    {
        return finding.launch && finding.launch->index == launch.index;
    }
};

std::vector<ReachedDiagnostic> reachedDiagnostics(const Compilation &compilation, const JobOutcome &outcome)
{
    std::vector<ReachedDiagnostic> reached;
    for (std::uint32_t index = 0; index < outcome.launches.size(); ++index) {
        const Profile profile = outcome.launches[index].profile.value_or(Profile());
        for (const Diagnostic &diagnostic : compilation.diagnostics) {
            const SourceLocation location = compilation.image.locationOf(diagnostic.file, diagnostic.line);
            if (location && std::ranges::count(profile.lines, location, &LineCounts::location) > 0) {
                reached.push_back({diagnostic, location, {index}});
            }
        }
    }
    return reached;
}

/// Where no path sets a variable, even a `-G` build folds `sum + x` to a constant, which leaves nothing to
/// follow. Just there the compiler warns. That is a finding if the line ran.
void addUnsetVariable(std::vector<Finding> &findings, const ReachedDiagnostic &reached)
{
    const auto isAbout = [&reached](const std::string &variable, const Finding &finding) {
        return finding.kind == FindingKind::Uninitialized && finding.buffer == variable
               && reached.isInLaunchOf(finding);
    };
    const auto name = unsetVariableIn(reached.diagnostic);
    if (!name || std::ranges::any_of(findings, std::bind_front(isAbout, *name))) {
        return;
    }
    std::erase_if(findings, std::bind_front(isAbout, ""));
    findings.push_back(
        {.kind = FindingKind::Uninitialized,
         .location = reached.location,
         .launch = reached.launch,
         .buffer = *name,
         .message = fmt::format("Each thread that came here read {} before anything had written "
                                "it. Variables do not start as zero. Is an initial value missing?",
                                *name)});
}

/// An index that is a constant leaves no address to check, but the compiler warns of it. That is a finding if
/// the line ran.
void addConstantOverrun(std::vector<Finding> &findings, const ReachedDiagnostic &reached)
{
    const auto isKnown = [&reached](const Finding &finding) {
        return finding.kind == FindingKind::OutOfBounds && finding.location == reached.location
               && reached.isInLaunchOf(finding);
    };
    if (reached.diagnostic.message.starts_with("subscript out of range")
        && std::ranges::none_of(findings, isKnown)) {
        findings.push_back({.kind = FindingKind::OutOfBounds,
                            .location = reached.location,
                            .launch = reached.launch,
                            .message = "A constant index lies outside its array. An array of n elements "
                                       "has the indices 0 to n - 1."});
    }
}

} // namespace

Error noDebugBuildError()
{
    return {ErrorCode::Unsupported, "This source only compiles optimised.", "Compile it with -G to see why."};
}

void addDebugFindings(JobOutcome &outcome, const Compilation &compilation, Result<JobResult> debugRun)
{
    addFormatNotes(outcome.notes, compilation);
    if (!debugRun) {
        outcome.notes.push_back(uncheckedNote(debugRun.error().message()));
        return;
    }
    std::vector<Finding> &findings = debugRun->outcome.findings;
    // Unoptimised code has larger frames, so it can meet a limit that the real code stays below.
    const auto limit = std::ranges::find(findings, FindingKind::Fault, &Finding::kind);
    if (limit != findings.end() && outcome.end == LaunchEnd::Finished) {
        outcome.notes.push_back(uncheckedNote("That one ended early: " + limit->message));
        findings.erase(limit);
    } else if (limit != findings.end()
               && std::ranges::any_of(outcome.findings, std::bind_front(isSameDefect, *limit))) {
        findings.erase(limit); // Only the real code tells how much stack is enough.
    }
    for (const ReachedDiagnostic &reached : reachedDiagnostics(compilation, debugRun->outcome)) {
        addUnsetVariable(findings, reached);
        addConstantOverrun(findings, reached);
    }
    std::erase_if(debugRun->outcome.notes, isAdvice);
    dropDiscardedReads(outcome.findings, debugRun->outcome.notes);
    merge(outcome.findings, std::move(findings));
    merge(outcome.notes, std::move(debugRun->outcome.notes));
    if (debugRun->timedOut) {
        outcome.notes.push_back(
            uncheckedNote("That one ran out of time. Check a smaller launch, or allow more time."));
    }
}

} // namespace warpglass
