#include "core/tools/lessons/Checker.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/platform/FileWriter.h"

#include <fmt/format.h>

namespace warpglass::tools {
namespace {

std::unique_ptr<Attempt> makeAttempt(const Lesson &lesson, const experiment::Experiment &experiment,
                                     const AttemptContext &context)
{
    return lesson.rules.isProgram ? makeProgramAttempt(lesson, experiment.source, context)
                                  : makeKernelAttempt(lesson, experiment, context);
}

/// Whether a later case's verdict says more than the one so far.
bool outranks(Verdict later, Verdict soFar)
{
    return later != Verdict::Passed
           && (soFar == Verdict::Passed || (soFar == Verdict::OverBudget && later != soFar));
}

} // namespace

Checker::Checker(Lesson lesson, std::shared_ptr<const Answers> answers)
    : m_lesson(std::move(lesson))
    , m_answers(std::move(answers))
{}

Result<Checker> Checker::create(Lesson lesson, const AttemptContext &context)
{
    std::shared_ptr<const Answers> answers = lesson.recordedAnswers;
    if (!answers) {
        auto recorded = makeAttempt(lesson, *lesson.solution, context)->recordAnswers();
        WARPGLASS_TRY(recorded);
        answers = std::make_shared<const Answers>(std::move(*recorded));
    }
    return Checker(std::move(lesson), std::move(answers));
}

Result<Assessment> Checker::assess(const experiment::Experiment &attempt, const AttemptContext &context) const
{
    const std::unique_ptr<Attempt> running = makeAttempt(m_lesson, attempt, context);
    if (auto source = running->assessSource(*m_answers); !source || !source->passed()) {
        return source;
    }
    Assessment whole{.message = fmt::format("Right on {}, with no findings{}.",
                                            countText(m_lesson.caseCount(), "input"),
                                            m_lesson.rules.budgets.empty() ? "" : ", and within the budget")};
    double score = 0;
    std::size_t rightCases = 0;
    for (std::size_t index = 0; index < m_lesson.caseCount(); ++index) {
        auto part = running->assessCase(index, *m_answers);
        WARPGLASS_TRY(part);
        const Verdict verdict = part->verdict;
        score += part->score;
        rightCases += part->rightCases;
        if (outranks(verdict, whole.verdict)) {
            whole = std::move(*part);
            whole.failedCase = index;
            whole.inputs = m_lesson.caseText(index);
        }
        // A wrong method spoils all cases, and a limit would be met again in each.
        if (verdict == Verdict::WrongMethod || verdict == Verdict::OverLimit) {
            score = verdict == Verdict::WrongMethod ? 0 : score;
            break;
        }
    }
    whole.score = score;
    whole.rightCases = rightCases;
    return whole;
}

double Checker::fullScore() const
{
    return static_cast<double>(m_lesson.caseCount()) * (m_lesson.rules.budgets.empty() ? 1 : 2);
}

experiment::Experiment Checker::experimentFor(const experiment::Experiment &attempt,
                                              std::size_t caseIndex) const
{
    return experimentForCase(m_lesson, attempt, m_lesson.rules.isProgram ? 0 : caseIndex, m_answers->kernels);
}

Result<experiment::Experiment> Checker::experimentShowing(const Assessment &failure,
                                                          const experiment::Experiment &attempt,
                                                          const std::string &folder) const
{
    const std::size_t index = failure.failedCase.value_or(0);
    experiment::Experiment experiment = experimentFor(attempt, index);
    if (index == 0) {
        experiment.expectations = m_lesson.starter.expectations;
    }
    for (const ExpectedBuffer &answer : m_answers->cases.at(index).buffers) {
        const bool isOfInterest =
            answer.name == failure.buffer || m_lesson.starter.expectations.contains(answer.name);
        if (isOfInterest && !experiment.expectations.contains(answer.name)) {
            std::string name = answer.name;
            std::ranges::replace_if(name, std::not_fn(isNamePart), '_');
            const std::string path = fmt::format("{}/expected-{}.bin", folder, name);
            WARPGLASS_TRY(platform::writeFile(path, answer.bytes));
            experiment.expectations[answer.name] = {.values = '@' + path,
                                                    .tolerance = m_lesson.rules.tolerance};
        }
    }
    return experiment;
}

} // namespace warpglass::tools
