#pragma once

#include "core/experiment/Experiment.h"
#include "core/experiment/files/InputFiles.h"
#include "core/model/Counters.h"
#include "core/tools/lessons/Answers.h"
#include "core/tools/lessons/LessonText.h"

#include <chrono>
#include <filesystem>

/// Exercises and their checks. docs/lessons.md describes a lesson's folder.
namespace warpglass::tools {

/// Bounds on a figure of a run. They are formulas of the case's scalars and of `solution`, which is the same
/// figure for the lesson's own solution. Either may be empty.
struct Budget
{
    enum class Figure : std::uint8_t {
        Counter,
        Occupancy, ///< The lowest of the launches, from 0 to 1.
        Time,      ///< The estimate for the simulator's usual GPU, in milliseconds.
    };

    Figure figure = Figure::Counter;
    std::optional<Counter> counter; ///< For Figure::Counter.
    std::string atLeast;
    std::string atMost;
    std::string advice; ///< For a student who misses it.
};

/// The inputs of one more run.
struct CheckCase
{
    experiment::ValueTexts scalars; ///< They replace the starter's.
    std::string arguments;          ///< Of a program, as a shell would take them.
    bool isWithheld = false;        ///< A pack leaves it out.
};

enum class PrintedOrder { Unchecked, Fixed, Any };

/// What check.toml says.
struct CheckRules
{
    std::vector<CheckCase> cases;
    experiment::ValueTexts buffers;   ///< Fills that replace the starter's in those runs.
    std::vector<std::string> scratch; ///< Buffers that may end up holding anything.
    experiment::Tolerance tolerance;
    std::vector<Budget> budgets;
    bool takesStudentsLaunch = false;
    std::chrono::milliseconds kernelTime = std::chrono::seconds(3); ///< For each run.
    PrintedOrder printed = PrintedOrder::Unchecked;
    std::vector<std::string> varyingLines; ///< In a line with one of these words, any number will do.
    bool allowsLibraries = true;
    double points = 10;

    bool isProgram = false;
    std::string arguments;                  ///< Of the first run.
    std::vector<std::string> requiredCalls; ///< Functions of CUDA's runtime.
    int requiredStreams = 0;                ///< That launch kernels.

    /// How many of the cases, from the first, a pack has: those that are not withheld. If none is, and there
    /// are several, the last one is.
    std::size_t handedOutCases() const;
};

struct Lesson
{
    std::string id;     ///< The folder's name, less the number that puts it in order.
    std::string folder; ///< Absolute.
    LessonText text;
    experiment::Experiment starter;
    CheckRules rules;

    // Exactly one of these two is set.
    std::optional<experiment::Experiment> solution;
    std::shared_ptr<const Answers> recordedAnswers;

    /// The starter's own inputs are the first case, and those of the rules follow.
    std::size_t caseCount() const { return rules.cases.size() + 1; }

    /// The starter with the inputs of one case, and with no expectations.
    experiment::Experiment caseAt(std::size_t index) const;

    const std::string &argumentsAt(std::size_t index) const
    {
        return index == 0 ? rules.arguments : rules.cases.at(index - 1).arguments;
    }

    /// Those that it is read from, and the data of its cases.
    experiment::InputFiles files() const;

    /// The starter's include paths that lie within the lesson's folder, and are not that folder itself.
    std::vector<std::filesystem::path> headerFolders() const;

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
