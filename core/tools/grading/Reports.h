#pragma once

#include "core/tools/grading/Gradebook.h"
#include "core/tools/lessons/Archive.h"

namespace warpglass::tools {

// In no table does a cell begin so that a spreadsheet would take it for a formula.

/// A header and a row for each submission. Scripts depend on the columns: add to them, and change none.
std::string csvReportOf(const Gradebook &book);

/// A row for each student, as the system of the roster or else of the submissions imports it. `assignment`
/// names the column. If the roster has that column, the points are scaled to its maximum.
Result<std::string> importTableOf(const Gradebook &book, const std::string &assignment);

// No page has scripts, or loads anything.

/// For the instructor. It has each source, with the line at fault marked.
std::string htmlReportOf(const Gradebook &book);

/// A page for each student who handed something in, with nothing of anybody else's. By their files' names.
std::map<std::string, std::string> feedbackPagesOf(const Gradebook &book);

/// A suite for each student, and a case for each lesson.
std::string junitReportOf(const Gradebook &book);

/// Gradescope's results.json, for the gradebook's one student.
std::string gradescopeResultsOf(const Gradebook &book);

/// Gradescope's autograder, of a pack with its solutions and a package of Warpglass: a .deb or a .tar.gz.
Result<ArchiveEntries> autograderOf(const ArchiveEntries &pack, const std::string &packagePath);

} // namespace warpglass::tools
