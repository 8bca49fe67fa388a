#pragma once

#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

/// A heading in the list of lessons, from course.toml.
struct CoursePart
{
    std::string title;
    double hours = 0;
    std::string firstLesson; ///< Its id.

    /// "The host (1.5 hours)".
    std::string text() const;
};

struct Course
{
    std::string folder; ///< Absolute.
    std::vector<Lesson> lessons;
    std::vector<CoursePart> parts;

    /// That of its one lesson, or else its folder's name.
    std::string id() const;

    /// Null unless a part begins with this lesson.
    const CoursePart *partStartingAt(const Lesson &lesson) const;
};

/// The lessons that come with the program.
std::string builtInCourseFolder();

/// The lessons in a folder's subfolders, in the order of their numbers, or the folder itself if it is one.
/// Fails if there are none, if one cannot be read, or if two have the same id.
Result<Course> loadCourse(const std::string &folder);

/// A lesson's or a course's folder, built-in lessons' ids with commas between them, or "built-in" for all.
Result<Course> findCourse(const std::string &idsOrFolder);

} // namespace warpglass::tools
