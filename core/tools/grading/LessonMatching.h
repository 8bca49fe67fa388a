#pragma once

#include "core/tools/grading/Submissions.h"
#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

struct LessonMatch
{
    std::optional<std::size_t> lesson;
    Student student; ///< Without the lesson's id, where a file is named after both.
};

/// Which of a course's lessons a submission is for: the one whose id is in the name of its file or of a
/// folder above, or else the only one whose kernels it defines.
LessonMatch matchLesson(const Submission &submission, std::span<const Lesson> lessons);

} // namespace warpglass::tools
