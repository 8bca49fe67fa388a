#include "ui/document/Problems.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "ui/document/Workspace.h"

#include <fmt/format.h>

namespace warpglass::ui {
namespace {

Problem problemOf(const Diagnostic &diagnostic, const std::string &sourcePath)
{
    return {.severity = diagnostic.severity,
            .message = diagnostic.message,
            .location = {diagnostic.file.empty() ? 0 : diagnostic.line,
                         diagnostic.file == sourcePath ? "" : diagnostic.file},
            .column = diagnostic.column,
            .hint = diagnostic.hint,
            .fix = diagnostic.fix};
}

/// Empty unless the finding is about an element that one of the run's buffers has.
std::optional<BufferCell> cellOf(const Finding &finding, const experiment::RunRecord &report)
{
    const Buffer *buffer = findBy(report.inputs, finding.buffer, &Buffer::name);
    const std::int64_t index = finding.index.value_or(-1);
    if (buffer == nullptr || index < 0 || std::cmp_greater_equal(index, buffer->count())) {
        return std::nullopt;
    }
    return BufferCell{finding.buffer, {static_cast<std::size_t>(index)}};
}

Problem problemOf(const Finding &finding, Severity severity, const experiment::RunRecord &report)
{
    Problem problem{severity, finding.message, finding.location};
    problem.cell = cellOf(finding, report);
    problem.otherLocation =
        finding.otherLocation == finding.location ? SourceLocation() : finding.otherLocation;
    problem.launch = finding.launch;
    problem.launchName = report.launchText(finding);
    problem.isOfProgram = report.program != nullptr;
    problem.kind = finding.kind;
    problem.isAdvice = isAdvice(finding);
    problem.thread = finding.thread;
    return problem;
}

Problem problemOf(const RunningThreads &threads, const experiment::RunRecord &report)
{
    return {.severity = Severity::Warning,
            .message = fmt::format("{} stopped here, the first being {}.", countText(threads.count, "thread"),
                                   toText(threads.first)),
            .location = threads.location,
            .launch = threads.launch,
            .launchName = report.launchText({.launch = threads.launch}),
            .thread = threads.first,
            .isOfProgram = report.program != nullptr};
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
        problems.push_back(problemOf(threads, report));
    }
    for (const experiment::Comparison &comparison : report.expectations) {
        if (comparison.firstWrong) {
            problems.push_back({.message = comparison.message,
                                .cell = BufferCell{comparison.actual.name, *comparison.firstWrong}});
        }
    }
}

/// nvcc has the last word on a program. Until it has spoken, NVRTC's on the kernels helps, but not its
/// remarks on what it leaves out.
std::vector<Problem> compilersProblems(const Workspace &workspace)
{
    std::vector<Problem> problems;
    if (const experiment::RunRecord *record = workspace.runs.currentRecord();
        record != nullptr && record->program) {
        for (const Diagnostic &diagnostic : record->program->diagnostics) {
            problems.push_back(problemOf(diagnostic, record->sourceName()));
        }
    } else if (const auto &compilation = workspace.builder.compilation()) {
        for (const Diagnostic &diagnostic : compilation->diagnostics) {
            if (diagnostic.severity != Severity::Note || !workspace.runs.runsProgram()) {
                problems.push_back(problemOf(diagnostic, workspace.builder.effective().source.path));
            }
        }
    }
    return problems;
}

} // namespace

std::string Problem::text() const
{
    std::vector<std::string> parts{location ? toText(location, otherLocation) : "", launchName};
    std::erase(parts, "");
    return parts.empty() ? message : capitalised(fmt::format("{}: {}", fmt::join(parts, ", "), message));
}

void Problem::pickIn(Selection &selection) const
{
    if (launch && isOfProgram) {
        selection.pickProgramLaunch(launch->index);
    } else if (launch) {
        selection.pickLaunch(launch->index);
        selection.pickChildGrid(launch->child);
    }
    if (cell) {
        selection.pickCell(cell);
    }
    if (thread && !isOfProgram) {
        selection.pickThread(thread);
    }
    if (location) {
        selection.pickLine(location, otherLocation);
    }
}

const Finding *findingOf(const Problem &problem, const RunController &runs)
{
    if (!problem.kind || !problem.location || problem.isOfProgram || !runs.isRecordCurrent()) {
        return nullptr;
    }
    const JobOutcome &outcome = *runs.record()->outcome;
    const std::vector<Finding> &all = problem.severity == Severity::Error ? outcome.findings : outcome.notes;
    const auto found = std::ranges::find_if(all, [&problem](const Finding &finding) {
        return finding.location == problem.location && finding.launch == problem.launch
               && finding.message == problem.message;
    });
    return found != all.end() ? &*found : nullptr;
}

std::vector<Problem> problemsOf(const Workspace &workspace)
{
    std::vector<Problem> problems = compilersProblems(workspace);
    if (const experiment::RunRecord *record = workspace.runs.currentRecord()) {
        addProblems(*record, problems);
    }
    std::ranges::stable_sort(problems, std::greater(), &Problem::severity);
    return problems;
}

} // namespace warpglass::ui
