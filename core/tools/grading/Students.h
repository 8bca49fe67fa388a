#pragma once

#include <optional>
#include <string>

/// How learning systems name what they hand out.
namespace warpglass::tools {

enum class LearningSystem { None, Moodle, Canvas, Blackboard, GitHubClassroom };

struct Student
{
    std::string id; ///< Moodle's participant number, Canvas's user id, a user name, or a folder's name.
    std::string name;
};

/// A file or a folder at the top of a download.
struct DownloadEntry
{
    LearningSystem system = LearningSystem::None;
    Student student;
    std::string fileName; ///< As the student called it. Empty for a folder, and for the system's own notes.
    std::string attempt;  ///< A later one sorts after an earlier.
};

/// Nothing unless it is named as Moodle, Canvas or Blackboard would.
std::optional<DownloadEntry> parseDownloadName(const std::string &name);

/// The student's name in the notes that Blackboard adds to each attempt. It may be empty.
std::string nameInBlackboardNotes(const std::string &notes);

/// Its letters and digits, in lower case and without accents: what stays of a name wherever it is written.
std::string nameKeyOf(const std::string &name);

/// Valid UTF-8 on one line, without control characters, and abridged if it is very long.
std::string printableName(const std::string &name);

/// The same with its lines and tabs, at any length.
std::string printableLines(const std::string &text);

} // namespace warpglass::tools
