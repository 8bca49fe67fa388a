#pragma once

#include "core/tools/grading/Roster.h"
#include "core/tools/grading/Staging.h"
#include "core/tools/lessons/Checker.h"

namespace warpglass::tools {

/// Its texts are valid UTF-8, with no control characters but the tabs and line ends of the source and the
/// output.
struct Grade
{
    std::string name;
    Student student;
    std::optional<std::size_t> lesson; ///< In the gradebook. Empty if that cannot be told.
    Assessment assessment;
    double points = 0;
    std::string source; ///< Empty if it could not be read.
    SubmittedWork work;
};

struct StudentResult
{
    Student student;
    std::optional<std::size_t> rosterRow;
    std::vector<std::size_t> grades;                 ///< All of the student's, in the gradebook.
    std::vector<std::optional<std::size_t>> counted; ///< For each lesson, the best of them.
    double points = 0;

    bool isMissing() const { return grades.empty(); }
};

/// Counted grades that have failed alike.
struct CommonMistake
{
    std::string text; ///< That of the first.
    std::vector<std::size_t> grades;
};

struct Gradebook
{
    std::string id;                      ///< Of the course.
    std::vector<Checker> checkers;       ///< For each lesson.
    std::vector<Grade> grades;           ///< In the order of the submissions.
    std::vector<StudentResult> students; ///< Those of the roster first, in its order.
    std::optional<Roster> roster;
    LearningSystem system = LearningSystem::None; ///< Where the submissions came from.
    std::vector<std::string> skipped;             ///< The names of the files that no grade covers.
    bool wasConfined = true;                      ///< False where the system has no Landlock.

    const Lesson &lesson(std::size_t index) const { return checkers.at(index).lesson(); }
    std::string title() const { return checkers.size() == 1 ? lesson(0).text.title : id; }
    double fullPoints() const;
    std::size_t passedCount() const;

    /// Whether there is more to it than a verdict for each file.
    bool isOfClass() const { return roster || system != LearningSystem::None || checkers.size() > 1; }

    /// That of the counted grade. Verdict::Missing if there is none.
    Assessment assessmentOf(const StudentResult &result, std::size_t lesson) const;
    double pointsOf(const StudentResult &result, std::size_t lesson) const;

    /// "missing", "not on the roster", "1 file is for no lesson", or nothing.
    std::string remarkOn(const StudentResult &result) const;

    /// The commonest first.
    std::vector<CommonMistake> commonMistakes() const;

    /// "12 of 30 submissions passed.", and what else the instructor has to know.
    std::string summary() const;

    /// Fills in `students` from the roster and the grades.
    void listStudents();
};

/// "7.5", with at most two decimals.
std::string pointsText(double points);

/// Saves a copy of a submission with the inputs that it failed on, among foreign code, and gives the path of
/// its source.
Result<std::string> saveCopyToOpen(const Gradebook &book, const Grade &grade);

} // namespace warpglass::tools
