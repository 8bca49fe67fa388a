#pragma once

#include "core/tools/lessons/Lesson.h"

namespace warpglass::tools {

/// The lessons that come with the program.
std::string builtInCourseFolder();

/// The lessons in a folder's subfolders, in the order of their numbers, or the folder itself if it is one.
/// Fails if there are none, if one cannot be read, or if two have the same id.
Result<std::vector<Lesson>> loadCourse(const std::string &folder);

/// A built-in lesson's id, or else a lesson's folder.
Result<Lesson> findLesson(const std::string &idOrFolder);

} // namespace warpglass::tools
