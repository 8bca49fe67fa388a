#pragma once

#include "core/base/Progress.h"
#include "core/tools/grading/Submissions.h"
#include "core/tools/lessons/Assessment.h"
#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

struct GradingLimits
{
    unsigned jobs = 0; ///< Submissions at once. 0 takes one for each core, as far as the free memory allows.
    std::chrono::milliseconds time =
        std::chrono::seconds(20);                       ///< For all of one submission, compiling included.
    std::uint64_t memoryBytes = std::uint64_t{2} << 30; ///< For each worker.
    std::uint64_t outputBytes = 4 << 10;                ///< Of printf. The rest is dropped.
};

/// Its texts are valid UTF-8, with no control characters but the tabs and line ends of the source and the
/// output.
struct Grade
{
    std::string name;
    Assessment assessment;
    std::string source;                       ///< Empty if it could not be read.
    std::vector<std::filesystem::path> files; ///< Those that belong to the submission.
};

struct Gradebook
{
    std::string lessonId;
    std::string lessonTitle;
    std::vector<Grade> grades;        ///< In the order of the submissions.
    std::vector<std::string> skipped; ///< The names of the files that no grade covers.
    bool wasConfined = true;          ///< False where the system has no Landlock.

    std::size_t passedCount() const;

    /// "12 of 30 submissions passed.", and what else the instructor has to know.
    std::string summary() const;
};

/// Checks each submission in workers that are held to the limits. Whatever a submission does costs only its
/// own grade. Fails if the lesson is broken, if it is stopped, and if this computer
/// cannot do its part, which is no student's failure.
///
/// Progress is reported from several threads, one at a time.
Result<Gradebook> gradeSubmissions(const Lesson &lesson, const SubmissionSet &handIn,
                                   const GradingLimits &limits, const Progress &progress = {});

} // namespace warpglass::tools
