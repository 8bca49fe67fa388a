#pragma once

#include "core/experiment/Experiment.h"
#include "core/experiment/files/InputFiles.h"
#include "core/model/Counters.h"
#include "core/tools/lessons/LessonText.h"

#include <chrono>

/// Exercises and their checks. docs/workshop.md describes a lesson's folder.
namespace warpglass::tools {

/// Bounds on a figure of a run. They are formulas of the case's scalars and of `solution`, which is the same
/// figure for the lesson's own solution. Either may be empty.
struct Budget
{
    std::optional<Counter> counter; ///< Empty stands for the lowest occupancy of the launches, from 0 to 1.
    std::string atLeast;
    std::string atMost;
    std::string advice; ///< For a student who misses it.
};

/// What check.toml says.
struct CheckRules
{
    std::vector<experiment::ValueTexts> cases; ///< Scalars that replace the starter's, for one run each.
    experiment::ValueTexts buffers;            ///< Fills that replace the starter's in those runs.
    std::vector<std::string> scratch;          ///< Buffers that may end up holding anything.
    experiment::Tolerance tolerance;
    std::vector<Budget> budgets;
    bool takesStudentsLaunch = false;
    std::chrono::milliseconds kernelTime = std::chrono::seconds(3); ///< For each run.
};

struct Lesson
{
    std::string id;     ///< The folder's name, less the number that puts it in order.
    std::string folder; ///< Absolute.
    LessonText text;
    experiment::Experiment starter;
    experiment::Experiment solution;
    CheckRules rules;

    /// The starter's own inputs are the first case, and those of the rules follow.
    std::size_t caseCount() const { return rules.cases.size() + 1; }

    /// The starter with the inputs of one case, and with no expectations.
    experiment::Experiment caseAt(std::size_t index) const;

    /// Those that it is read from, and the data of its cases.
    experiment::InputFiles files() const;

    /// "width = 37, height = 21".
    std::string caseText(std::size_t index) const;

    /// Where the launch is the exercise, gives `experiment` the attempt's dimensions, and any scalars that
    /// the attempt has added for them.
    void takeLaunchOf(const experiment::Experiment &attempt, experiment::Experiment &experiment) const;
};

bool isLessonFolder(const std::string &folder);

/// Reads the files, and compiles nothing.
Result<Lesson> loadLesson(const std::string &folder);

} // namespace warpglass::tools
