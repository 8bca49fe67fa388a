#include "ui/document/Problems.h"

#include "core/base/Wording.h"
#include "ui/document/Workspace.h"

#include <fmt/format.h>

#include <filesystem>

namespace warpglass::ui {
namespace {

Problem problemOf(const Diagnostic &diagnostic, const std::string &sourcePath)
{
    Problem problem{diagnostic.severity, diagnostic.message};
    if (diagnostic.file == sourcePath) {
        problem.place = {diagnostic.line, diagnostic.column};
    } else if (!diagnostic.file.empty()) {
        problem.elsewhere =
            fmt::format("{}:{}", std::filesystem::path(diagnostic.file).filename().string(), diagnostic.line);
    }
    return problem;
}

/// Empty unless the finding is about an element that one of the run's buffers has.
std::optional<BufferCell> cellOf(const Finding &finding, const experiment::RunRecord &report)
{
    const auto buffer = std::ranges::find(report.inputs, finding.buffer, &Buffer::name);
    const std::int64_t index = finding.index.value_or(-1);
    if (buffer == report.inputs.end() || index < 0 || std::cmp_greater_equal(index, buffer->count())) {
        return std::nullopt;
    }
    return BufferCell{finding.buffer, {static_cast<std::size_t>(index)}};
}

Problem problemOf(const Finding &finding, Severity severity, const experiment::RunRecord &report)
{
    Problem problem{severity, finding.message, {finding.line.value_or(0)}};
    problem.cell = cellOf(finding, report);
    problem.otherLine = finding.otherLine == finding.line ? 0 : finding.otherLine.value_or(0);
    problem.kind = finding.kind;
    problem.isAdvice = isAdvice(finding);
    if (finding.block) {
        problem.thread = GridThread{*finding.block, finding.thread.value_or(Index3())};
    }
    return problem;
}

Problem problemOf(const RunningThreads &threads)
{
    return {.severity = Severity::Warning,
            .message = fmt::format("{} stopped here, the first being thread {} of block {}.",
                                   countText(threads.count, "thread"), toText(threads.thread),
                                   toText(threads.block)),
            .place = {threads.line},
            .thread = GridThread{threads.block, threads.thread}};
}

void addProblems(const experiment::RunRecord &report, std::vector<Problem> &problems)
{
    if (!report.outcome) {
        return;
    }
    for (const Finding &finding : report.outcome->findings) {
        problems.push_back(problemOf(finding, Severity::Error, report));
    }
    for (const Finding &note : report.outcome->notes) {
        problems.push_back(problemOf(note, Severity::Note, report));
    }
    for (const RunningThreads &threads : report.outcome->running) {
        problems.push_back(problemOf(threads));
    }
    for (const experiment::Comparison &comparison : report.expectations) {
        if (comparison.firstWrong) {
            problems.push_back({.message = comparison.message,
                                .cell = BufferCell{comparison.actual.name, *comparison.firstWrong}});
        }
    }
}

} // namespace

std::string Problem::text() const
{
    if (place.line == 0) {
        return elsewhere.empty() ? message : fmt::format("{}: {}", elsewhere, message);
    }
    if (otherLine == 0) {
        return fmt::format("Line {}: {}", place.line, message);
    }
    return fmt::format("Lines {} and {}: {}", std::min(place.line, otherLine),
                       std::max(place.line, otherLine), message);
}

void Problem::pickIn(Selection &selection) const
{
    if (cell) {
        selection.pickCell(cell);
    }
    if (thread) {
        selection.pickThread(thread);
    }
    if (place.line > 0) {
        selection.pickLine(place.line, otherLine);
    }
}

const Finding *findingOf(const Problem &problem, const RunController &runs)
{
    if (!problem.kind || problem.place.line == 0 || !runs.isRecordCurrent()) {
        return nullptr;
    }
    const LaunchOutcome &outcome = *runs.record()->outcome;
    const std::vector<Finding> &all = problem.severity == Severity::Error ? outcome.findings : outcome.notes;
    const auto found = std::ranges::find_if(all, [&problem](const Finding &finding) {
        return finding.line == problem.place.line && finding.message == problem.message;
    });
    return found != all.end() ? &*found : nullptr;
}

std::vector<Problem> problemsOf(const Workspace &workspace)
{
    std::vector<Problem> problems;
    if (const auto &compilation = workspace.builder.compilation()) {
        for (const Diagnostic &diagnostic : compilation->diagnostics) {
            problems.push_back(problemOf(diagnostic, workspace.builder.effective().source.path));
        }
    }
    if (workspace.runs.isRecordCurrent()) {
        addProblems(*workspace.runs.record(), problems);
    }
    std::ranges::stable_sort(problems, std::greater(), &Problem::severity);
    return problems;
}

} // namespace warpglass::ui
