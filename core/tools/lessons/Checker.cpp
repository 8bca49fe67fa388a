#include "core/tools/lessons/Checker.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warpglass::tools {
namespace {

/// Variables become buffers, which lie outside a worker's limit on memory.
constexpr std::uint64_t maxVariableBytes = 64 << 20;

/// Names of types and `const` do not matter to a buffer's bytes.
bool isLaidOutAlike(const Type &one, const Type &other)
{
    const auto isSameField = [](const Field &first, const Field &second) {
        return first.name == second.name && first.offset == second.offset
               && isLaidOutAlike(first.type, second.type);
    };
    return one.kind == other.kind && one.size == other.size && one.scalar == other.scalar
           && std::ranges::equal(one.fields, other.fields, isSameField)
           && std::ranges::equal(one.inner, other.inner, isLaidOutAlike);
}

Assessment assessSignature(const KernelInfo &wanted, const Compilation &compilation)
{
    const auto isSame = [](const Parameter &one, const Parameter &other) {
        return one.name == other.name && isLaidOutAlike(one.type, other.type);
    };
    const KernelInfo *kernel = compilation.findKernel(wanted.name).value_or(nullptr);
    if (kernel && std::ranges::equal(kernel->parameters, wanted.parameters, isSame)) {
        return {};
    }
    return {.verdict = Verdict::WrongSignature,
            .message =
                fmt::format("The check needs the kernel {}. Keep its name, its parameters and their types.",
                            wanted.signatureText()),
            .line = kernel && kernel->line > 0 ? std::optional(kernel->line) : std::nullopt};
}

Assessment assessCompileError(const Compilation &compilation)
{
    const auto error = std::ranges::find(compilation.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error != compilation.diagnostics.end() && error->message.starts_with("out of memory")) {
        return {Verdict::OverLimit, "The compiler ran out of memory."};
    }
    if (error != compilation.diagnostics.end() && error->file == compilation.image.sourceName
        && error->line > 0) {
        return {.verdict = Verdict::CompileError, .message = error->message, .line = error->line};
    }
    return {.verdict = Verdict::CompileError, .message = compilation.check().error().cause};
}

Assessment assessProgram(const Compilation &compilation, const std::vector<KernelInfo> &wanted)
{
    if (!compilation.succeeded) {
        return assessCompileError(compilation);
    }
    std::uint64_t variableBytes = 0;
    for (const VariableInfo &variable : compilation.variables) {
        variableBytes += std::min<std::uint64_t>(variable.type.size, maxBufferBytes);
    }
    if (variableBytes > maxVariableBytes) {
        return {Verdict::OverLimit, fmt::format("The __device__ variables take {}, and the limit is {}.",
                                                bytesText(variableBytes), bytesText(maxVariableBytes))};
    }
    for (const KernelInfo &kernel : wanted) {
        if (Assessment signature = assessSignature(kernel, compilation); !signature.passed()) {
            return signature;
        }
    }
    return {};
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

/// All but the values.
Assessment assessConduct(const experiment::RunRecord &report)
{
    if (report.outcome && !report.outcome->findings.empty()) {
        const Finding &first = report.outcome->findings.front();
        if (const int line = first.location.lineInSource(); line != 0) {
            return {.verdict = Verdict::Finding, .message = first.message, .line = line};
        }
        return {.verdict = Verdict::Finding, .message = placedMessage(first, *report.job)};
    }
    if (report.error) {
        const Verdict verdict = verdictOf(report.error->code);
        const bool needsHint = verdict == Verdict::BadLaunch || report.error->code == ErrorCode::Unchecked;
        return {.verdict = verdict, .message = needsHint ? report.error->message() : report.error->cause};
    }
    return {};
}

Assessment assessBuffer(const Buffer &expected, experiment::Tolerance tolerance,
                        const experiment::RunRecord &report)
{
    const auto result = std::ranges::find(report.results, expected.name, &Buffer::name);
    if (result == report.results.end() || !isLaidOutAlike(result->element, expected.element)
        || result->count() != expected.count()) {
        return {.verdict = Verdict::WrongSignature,
                .message = fmt::format("The check needs the variable {} as the starter declares it.",
                                       expected.name)};
    }
    const experiment::Comparison comparison =
        experiment::compareBuffers(*result, expected, tolerance).value();
    if (comparison.passed()) {
        return {};
    }
    const Buffer &input = report.inputs.at(result - report.results.begin());
    const std::size_t element = comparison.firstWrong->element;
    const bool isUntouched = std::memcmp(input.at(element), result->at(element), input.element.size) == 0;
    return {.verdict = Verdict::WrongValue,
            .message = comparison.message + (isUntouched ? " It still holds what it began with." : ""),
            .buffer = expected.name,
            .cell = comparison.firstWrong};
}

/// Inputs are among them, so an attempt that changes one fails.
Result<std::vector<Buffer>> comparedBuffers(const Lesson &lesson, const experiment::RunRecord &solved)
{
    std::vector<Buffer> buffers = solved.results;
    for (const std::string &name : lesson.rules.scratch) {
        if (std::erase_if(buffers, [&name](const Buffer &buffer) { return buffer.name == name; }) == 0) {
            return fail(ErrorCode::BadFile,
                        fmt::format("The lesson {} has no buffer {}, which its check calls scratch.",
                                    lesson.folder, quotedText(name)));
        }
    }
    std::erase_if(buffers, [&](const Buffer &buffer) {
        // A variable with no expectation is the solution's own business.
        const bool isOwn =
            std::ranges::count(solved.compilation->variables, buffer.name, &VariableInfo::name) > 0
            && !lesson.starter.expectations.contains(buffer.name);
        return isOwn || !experiment::checkComparable(buffer, buffer);
    });
    if (buffers.empty()) {
        return fail(ErrorCode::BadFile, fmt::format("The check of {} has nothing to compare.", lesson.folder),
                    "Let the kernel put its result in a buffer.");
    }
    return buffers;
}

bool isNoFaultOfTheAttempt(const Error &error)
{
    return error.code == ErrorCode::Stopped || error.code == ErrorCode::NoCompiler;
}

std::string launchText(const LaunchShape &shape)
{
    return fmt::format("Your launch came to a grid of ({}), a block of ({}) and {} of shared memory.",
                       experiment::dimensionsText(shape.grid), experiment::dimensionsText(shape.block),
                       countText(shape.sharedBytes, "byte"));
}

} // namespace

Checker::Checker(Lesson lesson, CompileTarget target)
    : m_lesson(std::move(lesson))
    , m_target(target)
{}

Result<Checker> Checker::create(Lesson lesson, experiment::Runner &runner, const std::stop_token &stop)
{
    const auto simulator = experiment::chooseTarget(runner.machine().result(), DeviceId::simulator());
    WARPGLASS_TRY(simulator);
    Checker checker(std::move(lesson), simulator->target);
    for (std::size_t index = 0; index < checker.m_lesson.caseCount(); ++index) {
        WARPGLASS_TRY(checker.solve(index, runner, stop));
    }
    return checker;
}

Result<> Checker::solve(std::size_t caseIndex, experiment::Runner &runner, const std::stop_token &stop)
{
    experiment::Experiment experiment = experimentFor(m_lesson.solution, caseIndex);
    if (caseIndex == 0) {
        experiment.expectations = m_lesson.starter.expectations;
    }
    const auto blame = [&](const std::string &why) {
        return fail(ErrorCode::BadFile, fmt::format("The solution of {} fails with {}: {}", m_lesson.folder,
                                                    m_lesson.caseText(caseIndex), why));
    };
    const experiment::RunRecord report = run(experiment, runner, stop);
    // A worker that is lost on the solution is no mistake in the lesson.
    if (report.error
        && (isNoFaultOfTheAttempt(*report.error) || report.error->code == ErrorCode::WorkerLost)) {
        return fail(*report.error);
    }
    if (const Assessment conduct = assessConduct(report); !conduct.passed()) {
        return blame(conduct.text());
    }
    m_kernels.clear();
    for (const JobLaunch &launch : report.job->launches) {
        m_kernels.push_back(*report.compilation->findKernel(launch.symbol).value());
    }
    auto buffers = comparedBuffers(m_lesson, report);
    WARPGLASS_TRY(buffers);
    Answers &answers = m_answers.emplace_back(Answers{std::move(*buffers)});
    for (const Budget &budget : m_lesson.rules.budgets) {
        const auto allowance = allowanceFor(budget, experiment, report);
        if (!allowance) {
            return blame(allowance.error().message());
        }
        answers.allowances.push_back(*allowance);
    }
    const Assessment spending = assessBudgets(report, caseIndex);
    return spending.passed() ? Result<>() : blame(spending.text());
}

Result<Assessment> Checker::assess(const experiment::Experiment &attempt, experiment::Runner &runner,
                                   const std::stop_token &stop) const
{
    // The runs below find this compilation ready.
    CompileRequest request = compileRequestFor(experimentFor(attempt, 0), m_target);
    request.withDebugImage = true;
    const auto compilation = runner.compile(request, stop).result();
    if (!compilation) {
        const Error &error = compilation.error();
        return isNoFaultOfTheAttempt(error)
                   ? Result<Assessment>(fail(error))
                   : Assessment{verdictOf(error.code), "Compiling failed. " + error.cause};
    }
    if (Assessment program = assessProgram(**compilation, m_kernels); !program.passed()) {
        return program;
    }
    std::optional<Assessment> overspending;
    for (std::size_t index = 0; index < m_lesson.caseCount(); ++index) {
        const experiment::RunRecord report = run(experimentFor(attempt, index), runner, stop);
        if (report.error && isNoFaultOfTheAttempt(*report.error)) {
            return fail(*report.error);
        }
        if (Assessment results = assessResults(report, index); !results.passed()) {
            return placed(std::move(results), report, index);
        }
        if (Assessment spending = assessBudgets(report, index); !spending.passed() && !overspending) {
            overspending = placed(std::move(spending), report, index);
        }
    }
    return overspending.value_or(Assessment{
        .message = fmt::format("Right on {}, with no findings{}.", countText(m_lesson.caseCount(), "input"),
                               m_lesson.rules.budgets.empty() ? "" : ", and within the budget")});
}

experiment::Experiment Checker::experimentFor(const experiment::Experiment &attempt,
                                              std::size_t caseIndex) const
{
    experiment::Experiment experiment = m_lesson.caseAt(caseIndex);
    experiment.source = attempt.source;
    for (std::size_t index = 0; index < std::min(m_kernels.size(), experiment.launches.size()); ++index) {
        experiment.launches[index].kernel = m_kernels[index].name;
    }
    m_lesson.takeLaunchOf(attempt, experiment);
    return experiment;
}

experiment::RunRecord Checker::run(const experiment::Experiment &experiment, experiment::Runner &runner,
                                   const std::stop_token &stop) const
{
    const experiment::RunOptions options{
        .device = DeviceId::simulator(),
        .hostThreads = 1,
        .timeout = m_lesson.rules.kernelTime,
        .analyses = {.check = true, .profile = !m_lesson.rules.budgets.empty()}};
    return runner.run(experiment, options, stop).result();
}

Assessment Checker::assessResults(const experiment::RunRecord &report, std::size_t caseIndex) const
{
    Assessment assessment = assessConduct(report);
    for (const Buffer &expected : answersTo(caseIndex)) {
        if (assessment.passed()) {
            assessment = assessBuffer(expected, m_lesson.rules.tolerance, report);
        }
    }
    return assessment;
}

Assessment Checker::assessBudgets(const experiment::RunRecord &report, std::size_t caseIndex) const
{
    for (const BudgetBounds &allowance : m_answers.at(caseIndex).allowances) {
        if (Assessment spending = assessSpending(allowance, report); !spending.passed()) {
            return spending;
        }
    }
    return {};
}

Assessment Checker::placed(Assessment assessment, const experiment::RunRecord &report,
                           std::size_t caseIndex) const
{
    assessment.failedCase = caseIndex;
    assessment.inputs = m_lesson.caseText(caseIndex);
    if (report.outcome) {
        assessment.output = report.outcome->output;
    }
    if (m_lesson.rules.takesStudentsLaunch && report.job && report.job->launches.size() == 1) {
        assessment.message += ' ' + launchText(report.job->launches.front().shape);
    }
    return assessment;
}

} // namespace warpglass::tools
