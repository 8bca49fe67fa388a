#pragma once

#include "core/tools/lessons/Attempt.h"

namespace warpglass::tools {

/// Holds attempts at one lesson against its answers, on the simulator. The solution is compiled and run by
/// itself, so nothing in an attempt can see it or change it.
///
/// Its calls wait. Several threads may assess at once, each with a runner of its own.
class Checker
{
public:
    /// Runs the solution on every case, unless the lesson has recorded answers. Fails if it has a finding,
    /// misses a budget, or does not meet the starter's expectations.
    static Result<Checker> create(Lesson lesson, const AttemptContext &context);

    const Lesson &lesson() const { return m_lesson; }
    const Answers &answers() const { return *m_answers; }

    /// Only the attempt's source counts, and its dimensions where the launch is the exercise. An attempt
    /// without launches has the starter's. A missed budget is told only if every case is right.
    ///
    /// Fails only if it is stopped, or if this computer cannot do its part.
    Result<Assessment> assess(const experiment::Experiment &attempt, const AttemptContext &context) const;

    /// That of an attempt that passes.
    double fullScore() const;

    /// What is run for one case.
    experiment::Experiment experimentFor(const experiment::Experiment &attempt, std::size_t caseIndex) const;

    /// The same for the case that failed, with the right values as expectations. It writes those into
    /// `folder`.
    Result<experiment::Experiment> experimentShowing(const Assessment &failure,
                                                     const experiment::Experiment &attempt,
                                                     const std::string &folder) const;

private:
    Checker(Lesson lesson, std::shared_ptr<const Answers> answers);

    Lesson m_lesson;
    std::shared_ptr<const Answers> m_answers;
};

} // namespace warpglass::tools
