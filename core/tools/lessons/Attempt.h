#pragma once

#include "core/experiment/Runner.h"
#include "core/platform/program/Isolation.h"
#include "core/tools/lessons/Assessment.h"
#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

/// Where an attempt runs. The runner must outlive it.
struct AttemptContext
{
    experiment::Runner &runner;
    std::optional<platform::Isolation> isolation; ///< For host code.
    std::stop_token stop;
};

/// A student's answer or the solution, to be run on a lesson's cases. Its calls wait. They fail only if they
/// are stopped, or if this computer cannot do its part.
class Attempt
{
public:
    virtual ~Attempt() = default;

    /// For the solution: runs every case, and gives what others are held to. Also fails if it is at fault.
    virtual Result<Answers> recordAnswers() = 0;

    /// What is wrong with it whatever the inputs.
    virtual Result<Assessment> assessSource(const Answers &answers) = 0;

    /// Its score is that of this case.
    virtual Result<Assessment> assessCase(std::size_t index, const Answers &answers) = 0;
};

// The lesson must outlive these.
std::unique_ptr<Attempt> makeKernelAttempt(const Lesson &lesson, experiment::Experiment experiment,
                                           AttemptContext context);
std::unique_ptr<Attempt> makeProgramAttempt(const Lesson &lesson, SourceFile source, AttemptContext context);

/// What is run for one case of a kernel.
experiment::Experiment experimentForCase(const Lesson &lesson, const experiment::Experiment &attempt,
                                         std::size_t index, std::span<const RequiredKernel> kernels);

// What both kinds share.

bool isNoFaultOfTheAttempt(const Error &error);
Verdict verdictOf(ErrorCode code);
Assessment assessCompileError(std::span<const Diagnostic> diagnostics, const std::string &sourceName,
                              const Error &summary);

/// Its findings and its error.
Assessment assessConduct(const experiment::RunRecord &record);

/// The error for a solution that fails a case.
tl::unexpected<Error> failForSolution(const Lesson &lesson, std::size_t index, const std::string &why);

} // namespace warpglass::tools
