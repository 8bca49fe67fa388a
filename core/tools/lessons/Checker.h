#pragma once

#include "core/experiment/Runner.h"
#include "core/tools/lessons/Budgets.h"

namespace warpglass::tools {

/// Holds attempts at one lesson against its solution, on the simulator. The solution is compiled and run by
/// itself, so nothing in an attempt can see it or change it.
///
/// Its calls wait. Several threads may assess at once, each with a runner of its own.
class Checker
{
public:
    /// Runs the solution on every case. Fails if it has a finding, misses a budget, or does not meet the
    /// starter's expectations.
    static Result<Checker> create(Lesson lesson, experiment::Runner &runner,
                                  const std::stop_token &stop = {});

    const Lesson &lesson() const { return m_lesson; }

    /// Only the attempt's source counts, and its dimensions where the launch is the exercise. An attempt
    /// without launches has the starter's. Budgets come last, once every case has the right values.
    ///
    /// Fails only if it is stopped, or if this computer cannot compile.
    Result<Assessment> assess(const experiment::Experiment &attempt, experiment::Runner &runner,
                              const std::stop_token &stop = {}) const;

    /// What is run for one case.
    experiment::Experiment experimentFor(const experiment::Experiment &attempt, std::size_t caseIndex) const;

    /// What the compared buffers should hold after a case.
    const std::vector<Buffer> &answersTo(std::size_t caseIndex) const
    {
        return m_answers.at(caseIndex).buffers;
    }

private:
    struct Answers
    {
        std::vector<Buffer> buffers;
        std::vector<BudgetBounds> allowances;
    };

    Checker(Lesson lesson, CompileTarget target);

    Result<> solve(std::size_t caseIndex, experiment::Runner &runner, const std::stop_token &stop);
    experiment::RunRecord run(const experiment::Experiment &experiment, experiment::Runner &runner,
                              const std::stop_token &stop) const;
    Assessment assessResults(const experiment::RunRecord &report, std::size_t caseIndex) const;
    Assessment assessBudgets(const experiment::RunRecord &report, std::size_t caseIndex) const;
    Assessment placed(Assessment assessment, const experiment::RunRecord &report,
                      std::size_t caseIndex) const;

    Lesson m_lesson;
    CompileTarget m_target;
    std::vector<KernelInfo> m_kernels; ///< The solution's, for each launch.
    std::vector<Answers> m_answers;    ///< For each case.
};

} // namespace warpglass::tools
