#pragma once

#include "core/tools/grading/Gradebook.h"
#include "core/tools/lessons/Course.h"

namespace warpglass::tools {

struct GradingLimits
{
    unsigned jobs = 0; ///< Submissions at once. 0 takes one for each core, as far as the free memory allows.

    /// For all of one submission, compiling included. Unless given, 20 s for a kernel and 120 s for a
    /// program.
    std::optional<std::chrono::milliseconds> time;
    std::uint64_t memoryBytes = std::uint64_t{2} << 30; ///< For each worker.
    std::uint64_t outputBytes = 4 << 10;                ///< Of printf. The rest is dropped.
    platform::Isolation isolation;                      ///< Of whole programs.
};

/// Checks each submission in workers that are held to the limits. Whatever a submission does costs only its
/// own grade. Fails if a lesson is broken, if it is stopped, and if this computer
/// cannot do its part, which is no student's failure.
///
/// Progress is reported from several threads, one at a time.
Result<Gradebook> gradeSubmissions(const Course &course, const SubmissionSet &handIn,
                                   std::optional<Roster> roster, const GradingLimits &limits,
                                   const Progress &progress = {});

} // namespace warpglass::tools
