#pragma once

#include <filesystem>

/// Where Warpglass keeps code that neither it nor the user wrote. Host code there runs only in a sandbox.
namespace warpglass::experiment {

/// Has a folder for each pack that has been opened.
std::filesystem::path packsFolder();

/// Has the copies of submissions that an instructor has opened.
std::filesystem::path openedSubmissionsFolder();

/// Has a folder for each course, with the student's work on each lesson.
std::filesystem::path lessonWorkFolder();

/// The folder of the course or of the submission that a source comes from. Empty for the user's own, and for
/// work on the built-in lessons.
std::filesystem::path foreignOriginOf(const std::filesystem::path &source);

} // namespace warpglass::experiment
