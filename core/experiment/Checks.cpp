#include "core/experiment/Checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace warpglass::experiment {
namespace {

void merge(std::vector<Finding> &optimised, std::vector<Finding> debug)
{
    std::erase_if(optimised, [&](const Finding &finding) {
        return std::ranges::any_of(debug, [&](const Finding &other) { return isSameDefect(finding, other); });
    });
    optimised.insert(optimised.begin(), debug.begin(), debug.end());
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

/// Where no path sets a variable, even a `-G` build folds `sum + x` to a constant, which leaves nothing to
/// follow. Just there the compiler warns. That is a finding if the line ran.
void addUnsetVariables(std::vector<Finding> &findings, const Compilation &compilation, const Profile &profile)
{
    for (const Diagnostic &diagnostic : compilation.diagnostics) {
        const auto name = unsetVariableIn(diagnostic);
        if (!name || diagnostic.file != compilation.image.sourceName
            || std::ranges::count(profile.lines, diagnostic.line, &LineCounts::line) == 0) {
            continue;
        }
        const auto isSame = [&](const Finding &finding) {
            return finding.kind == FindingKind::Uninitialized && finding.buffer == *name;
        };
        if (std::ranges::none_of(findings, isSame)) {
            std::erase_if(findings, [](const Finding &finding) {
                return finding.kind == FindingKind::Uninitialized && finding.buffer.empty();
            });
            findings.push_back(
                {.kind = FindingKind::Uninitialized,
                 .line = diagnostic.line,
                 .buffer = *name,
                 .message = fmt::format("Each thread that came here read {} before anything had written "
                                        "it. Variables do not start as zero. Is an initial value missing?",
                                        *name)});
        }
    }
}

} // namespace

void addDebugFindings(LaunchOutcome &outcome, const Compilation &compilation, Result<JobResult> debugRun)
{
    if (!debugRun) {
        outcome.notes.push_back(uncheckedNote(debugRun.error().cause));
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
    addUnsetVariables(findings, compilation, debugRun->outcome.profile.value_or(Profile{}));
    std::erase_if(debugRun->outcome.notes, isAdvice);
    merge(outcome.findings, std::move(findings));
    merge(outcome.notes, std::move(debugRun->outcome.notes));
    if (debugRun->timedOut) {
        outcome.notes.push_back(uncheckedNote("That one ran out of time. Check a smaller launch."));
    }
}

} // namespace warpglass::experiment
