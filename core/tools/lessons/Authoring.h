#pragma once

#include "core/tools/lessons/Checker.h"

/// Help for one who writes a lesson.
namespace warpglass::tools {

/// The files of a lesson's folder, by their names.
using LessonDraft = std::map<std::string, std::string>;

/// Takes a working experiment for the solution, and empties its last kernel for the starter. `inputs` are the
/// buffers that it begins with. Data files are copied in.
Result<LessonDraft> draftKernelLesson(const experiment::Experiment &experiment,
                                      const Compilation &compilation, std::span<const Buffer> inputs);

LessonDraft draftProgramLesson(const experiment::Experiment &experiment, const std::string &arguments);

struct Weakness
{
    Severity severity = Severity::Warning; ///< With an error the lesson cannot be used.
    std::string message;
};

struct LessonReview
{
    std::vector<Weakness> weaknesses;
    std::string starterFailure; ///< What a student is told who checks the starter as it is.
};

/// Runs the solution and the starter. Fails only as Checker::assess() does.
Result<LessonReview> reviewLesson(const std::string &folder, const AttemptContext &context);

} // namespace warpglass::tools
