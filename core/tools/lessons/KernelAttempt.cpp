#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/tools/lessons/Attempt.h"
#include "core/tools/lessons/Budgets.h"
#include "core/tools/lessons/PrintedOutput.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <cstring>

namespace warpglass::tools {
namespace {

using experiment::RunRecord;

/// Variables become buffers, which lie outside a worker's limit on memory.
constexpr std::uint64_t maxVariableBytes = 64 << 20;

Assessment assessVariables(const Compilation &compilation)
{
    const auto bytes = sumOf<std::uint64_t>(compilation.variables, [](const VariableInfo &variable) {
        return std::min<std::uint64_t>(variable.type.size, maxBufferBytes);
    });
    if (bytes > maxVariableBytes) {
        return {Verdict::OverLimit, fmt::format("The __device__ variables take {}, and the limit is {}.",
                                                bytesText(bytes), bytesText(maxVariableBytes))};
    }
    return {};
}

Assessment assessSignature(const RequiredKernel &wanted, const Compilation &compilation)
{
    const KernelInfo *kernel = compilation.findKernel(wanted.name).value_or(nullptr);
    if (kernel && RequiredKernel::of(*kernel).layout == wanted.layout) {
        return {};
    }
    return {.verdict = Verdict::WrongSignature,
            .message =
                fmt::format("The check needs the kernel {}. Keep its name, its parameters and their types.",
                            wanted.signature),
            .line = kernel && kernel->line > 0 ? std::optional(kernel->line) : std::nullopt};
}

/// The PTX names each file that has given it code, so a header that is only included does not count.
Assessment assessLibraries(const Compilation &compilation)
{
    // Each uses those after it, so the first that is found is the one that the student has called.
    constexpr std::array libraries{
        std::pair("thrust", "thrust/"), std::pair("cub", "cub/"),
        std::pair("cooperative_groups", "cooperative_groups/details/(coalesced_)?(reduce|scan)"),
        std::pair("thrust or libcu++", "cuda/std/__numeric/")};
    const QString ptx = QString::fromStdString(compilation.image.ptx);
    for (const auto &[name, files] : libraries) {
        if (ptx.contains(QRegularExpression(QString(R"re(\.file\s+\d+\s+"([^"]*/)?)re") + files))) {
            return {Verdict::WrongMethod,
                    fmt::format("The code calls a library ({}). That is the right thing to do "
                                "later on, but here the steps are yours to write.",
                                name)};
        }
    }
    return {};
}

Result<Assessment> assessBuffer(const ExpectedBuffer &expected, experiment::Tolerance tolerance,
                                const RunRecord &record)
{
    const auto result = std::ranges::find(record.results, expected.name, &Buffer::name);
    if (result == record.results.end() || !expected.fits(*result)) {
        return Assessment{
            Verdict::WrongSignature,
            fmt::format("The check needs the variable {} as the starter declares it.", expected.name)};
    }
    const auto comparison = expected.typedLike(*result).and_then(
        [&](const Buffer &typed) { return experiment::compareBuffers(*result, typed, tolerance); });
    WARPGLASS_TRY(comparison);
    if (comparison->passed()) {
        return Assessment();
    }
    const Buffer &input = record.inputs.at(result - record.results.begin());
    const std::size_t element = comparison->firstWrong->element;
    const bool isUntouched = std::memcmp(input.at(element), result->at(element), input.element.size) == 0;
    return Assessment{.verdict = Verdict::WrongValue,
                      .message =
                          comparison->message + (isUntouched ? " It still holds what it began with." : ""),
                      .buffer = expected.name,
                      .cell = comparison->firstWrong};
}

/// Inputs are among them, so an attempt that changes one fails.
Result<std::vector<ExpectedBuffer>> comparedBuffers(const Lesson &lesson, const RunRecord &solved)
{
    for (const std::string &name : lesson.rules.scratch) {
        if (std::ranges::count(solved.results, name, &Buffer::name) == 0) {
            return fail(ErrorCode::BadFile,
                        fmt::format("The lesson {} has no buffer {}, which its check calls scratch.",
                                    lesson.folder, quotedText(name)));
        }
    }
    std::vector<ExpectedBuffer> buffers;
    for (std::size_t index = 0; index < solved.results.size(); ++index) {
        const Buffer &result = solved.results[index];
        // A variable with no expectation is the solution's own business.
        const bool isOwn =
            std::ranges::count(solved.compilation->variables, result.name, &VariableInfo::name) > 0
            && !lesson.starter.expectations.contains(result.name);
        if (!isOwn && std::ranges::count(lesson.rules.scratch, result.name) == 0
            && experiment::checkComparable(result, result)) {
            buffers.push_back(ExpectedBuffer::of(result, solved.inputs[index]));
        }
    }
    if (buffers.empty() && lesson.rules.printed == PrintedOrder::Unchecked) {
        return fail(ErrorCode::BadFile, fmt::format("The check of {} has nothing to compare.", lesson.folder),
                    "Let the kernel put its result in a buffer, or set 'printed'.");
    }
    return buffers;
}

std::string launchText(const LaunchShape &shape)
{
    return fmt::format("Your launch came to a grid of ({}), a block of ({}) and {} of shared memory.",
                       experiment::dimensionsText(shape.grid), experiment::dimensionsText(shape.block),
                       countText(shape.sharedBytes, "byte"));
}

class KernelAttempt : public Attempt
{
public:
    KernelAttempt(const Lesson &lesson, experiment::Experiment experiment, AttemptContext context)
        : m_lesson(lesson)
        , m_experiment(std::move(experiment))
        , m_context(std::move(context))
    {}

    Result<Answers> recordAnswers() override
    {
        Answers answers;
        for (std::size_t index = 0; index < m_lesson.caseCount(); ++index) {
            WARPGLASS_TRY(recordCase(index, answers));
        }
        return answers;
    }

    Result<Assessment> assessSource(const Answers &answers) override
    {
        const auto simulator =
            experiment::chooseTarget(m_context.runner.client(), DeviceId::simulator(), m_context.stop);
        WARPGLASS_TRY(simulator);
        // The runs find this compilation ready.
        CompileRequest request = compileRequestFor(
            experimentForCase(m_lesson, m_experiment, 0, answers.kernels), simulator->target);
        request.withDebugImage = true;
        const auto compilation = m_context.runner.compile(request, m_context.stop).result();
        if (!compilation) {
            const Error &error = compilation.error();
            return isNoFaultOfTheAttempt(error)
                       ? Result<Assessment>(fail(error))
                       : Assessment{verdictOf(error.code), "Compiling failed. " + error.cause};
        }
        return assessCompilation(**compilation, answers.kernels);
    }

    Result<Assessment> assessCase(std::size_t index, const Answers &answers) override
    {
        const RunRecord record = run(experimentForCase(m_lesson, m_experiment, index, answers.kernels));
        if (record.error && isNoFaultOfTheAttempt(*record.error)) {
            return fail(*record.error);
        }
        auto assessment = assessResults(record, answers.cases.at(index));
        WARPGLASS_TRY(assessment);
        if (assessment->passed()) {
            assessment = assessBudgets(record, answers.cases[index]);
        }
        assessment->output = record.outcome ? record.outcome->output : "";
        if (m_lesson.rules.takesStudentsLaunch && record.job && record.job->launches.size() == 1) {
            assessment->message += ' ' + launchText(record.job->launches.front().shape);
        }
        return assessment;
    }

private:
    RunRecord run(const experiment::Experiment &experiment) const
    {
        const std::vector<Budget> &budgets = m_lesson.rules.budgets;
        const bool hasTimeBudget = std::ranges::count(budgets, Budget::Figure::Time, &Budget::figure) != 0;
        const experiment::RunOptions options{
            .device = DeviceId::simulator(),
            .hostThreads = 1,
            .timeout = m_lesson.rules.kernelTime,
            .analyses = {.check = true, .profile = !budgets.empty(), .estimate = hasTimeBudget}};
        return m_context.runner.run(experiment, options, m_context.stop).result();
    }

    Result<> recordCase(std::size_t index, Answers &answers) const
    {
        experiment::Experiment experiment = experimentForCase(m_lesson, m_experiment, index, answers.kernels);
        if (index == 0) {
            experiment.expectations = m_lesson.starter.expectations;
        }
        const RunRecord record = run(experiment);
        // A worker that is lost on the solution is no mistake in the lesson.
        if (record.error
            && (isNoFaultOfTheAttempt(*record.error) || record.error->code == ErrorCode::WorkerLost)) {
            return fail(*record.error);
        }
        if (const Assessment conduct = assessConduct(record); !conduct.passed()) {
            return failForSolution(m_lesson, index, conduct.text());
        }
        answers.kernels = mapped(record.job->launches, [&record](const JobLaunch &launch) {
            return RequiredKernel::of(*record.compilation->findKernel(launch.symbol).value());
        });
        auto buffers = comparedBuffers(m_lesson, record);
        WARPGLASS_TRY(buffers);
        CaseAnswers &recorded = answers.cases.emplace_back(
            CaseAnswers{.buffers = std::move(*buffers), .output = record.outcome->output});
        for (const Budget &budget : m_lesson.rules.budgets) {
            const auto bounds = allowanceFor(budget, experiment, record);
            if (!bounds) {
                return failForSolution(m_lesson, index, bounds.error().message());
            }
            recorded.bounds.push_back(*bounds);
        }
        const Assessment method = assessCompilation(*record.compilation, {});
        const Assessment rest = method.passed() ? assessBudgets(record, recorded) : method;
        return rest.passed() ? Result<>() : failForSolution(m_lesson, index, rest.text());
    }

    Assessment assessCompilation(const Compilation &compilation,
                                 std::span<const RequiredKernel> kernels) const
    {
        if (!compilation.succeeded) {
            return assessCompileError(compilation.diagnostics, compilation.image.sourceName,
                                      compilation.check().error());
        }
        Assessment assessment = assessVariables(compilation);
        for (const RequiredKernel &kernel : kernels) {
            assessment = assessment.passed() ? assessSignature(kernel, compilation) : assessment;
        }
        return assessment.passed() && !m_lesson.rules.allowsLibraries ? assessLibraries(compilation)
                                                                      : assessment;
    }

    Result<Assessment> assessResults(const RunRecord &record, const CaseAnswers &answers) const
    {
        Result<Assessment> assessment = assessConduct(record);
        for (const ExpectedBuffer &expected : answers.buffers) {
            if (assessment && assessment->passed()) {
                assessment = assessBuffer(expected, m_lesson.rules.tolerance, record);
            }
        }
        if (assessment && assessment->passed() && m_lesson.rules.printed != PrintedOrder::Unchecked) {
            return assessOutput(record.outcome->output, answers.output, m_lesson.rules);
        }
        return assessment;
    }

    /// For a case that is right. It tells of the first budget that is missed.
    Assessment assessBudgets(const RunRecord &record, const CaseAnswers &answers) const
    {
        const std::vector<Budget> &budgets = m_lesson.rules.budgets;
        Assessment first;
        double met = 0;
        for (std::size_t index = 0; index < budgets.size(); ++index) {
            const Assessment spending = assessSpending(budgets[index], answers.bounds[index], record);
            met += spending.passed() ? 1 : 0;
            first = first.passed() ? spending : first;
        }
        first.rightCases = 1;
        first.score = 1 + (budgets.empty() ? 0 : met / static_cast<double>(budgets.size()));
        return first;
    }

    const Lesson &m_lesson;
    experiment::Experiment m_experiment;
    AttemptContext m_context;
};

} // namespace

std::unique_ptr<Attempt> makeKernelAttempt(const Lesson &lesson, experiment::Experiment experiment,
                                           AttemptContext context)
{
    return std::make_unique<KernelAttempt>(lesson, std::move(experiment), std::move(context));
}

experiment::Experiment experimentForCase(const Lesson &lesson, const experiment::Experiment &attempt,
                                         std::size_t index, std::span<const RequiredKernel> kernels)
{
    experiment::Experiment experiment = lesson.caseAt(index);
    experiment.source = attempt.source;
    for (std::size_t launch = 0; launch < std::min(kernels.size(), experiment.launches.size()); ++launch) {
        experiment.launches[launch].kernel = kernels[launch].name;
    }
    lesson.takeLaunchOf(attempt, experiment);
    return experiment;
}

} // namespace warpglass::tools
