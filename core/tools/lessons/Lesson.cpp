#include "core/tools/lessons/Lesson.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/platform/FileReader.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/tools/lessons/CheckReader.h"

#include <QDir>
#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace warpglass::tools {
namespace {

constexpr std::uint64_t maxTextBytes = 1 << 20;

Result<LessonText> readText(const std::string &path)
{
    const auto stored = readSource(path, maxTextBytes);
    WARPGLASS_TRY(stored);
    return parseLessonText(stored->source.text).map_error([&](const Error &error) {
        return located(path, error);
    });
}

/// The solution runs as the starter does, unless it has an experiment file of its own.
Result<experiment::Experiment> readSolution(const std::string &sourcePath, experiment::Experiment starter)
{
    const std::string own = experiment::experimentPathFor(sourcePath);
    const bool hasOwn = platform::pathExists(own);
    auto stored = experiment::loadExperiment(hasOwn ? own : sourcePath);
    WARPGLASS_TRY(stored);
    starter.source = std::move(stored->experiment.source);
    if (hasOwn) {
        starter.launches = std::move(stored->experiment.launches);
        starter.scalars.merge(stored->experiment.scalars);
    }
    return starter;
}

/// A pack has recorded answers in place of a solution.
Result<> addSolutionOrAnswers(Lesson &lesson)
{
    const std::string recorded = lesson.folder + "/answers.json";
    if (const std::string source = lesson.folder + "/solution.cu";
        platform::pathExists(source) || !platform::pathExists(recorded)) {
        return readSolution(source, lesson.starter).map([&lesson](experiment::Experiment solution) {
            lesson.solution = std::move(solution);
        });
    }
    auto answers = platform::readFile(recorded, maxAnswersBytes).and_then([&](const std::string &text) {
        return parseAnswers(text, recorded);
    });
    WARPGLASS_TRY(answers);
    const auto hasEachBudget = [&lesson](const CaseAnswers &each) {
        return each.bounds.size() == lesson.rules.budgets.size();
    };
    if (answers->cases.size() != lesson.caseCount() || !std::ranges::all_of(answers->cases, hasEachBudget)) {
        return fail(ErrorCode::BadFile, recorded + " does not go with check.toml.", "Open the pack again.");
    }
    lesson.recordedAnswers = std::make_shared<const Answers>(std::move(*answers));
    return {};
}

} // namespace

std::size_t CheckRules::handedOutCases() const
{
    const std::size_t shown = std::ranges::count(cases, false, &CheckCase::isWithheld);
    return shown == cases.size() && shown > 1 ? shown - 1 : shown;
}

experiment::Experiment Lesson::caseAt(std::size_t index) const
{
    experiment::Experiment experiment = starter;
    experiment.expectations.clear();
    if (index == 0) {
        return experiment;
    }
    experiment.scalars["seed"] = std::to_string(index);
    for (const auto &[name, value] : rules.cases.at(index - 1).scalars) {
        experiment.scalars[name] = value;
    }
    for (const auto &[name, fill] : rules.buffers) {
        experiment.buffers[name] = fill;
        experiment.edits.erase(name);
    }
    return experiment;
}

experiment::InputFiles Lesson::files() const
{
    experiment::InputFiles inputs;
    for (const char *name : {"/lesson.md", "/check.toml", "/starter.warp.toml"}) {
        inputs.add(experiment::InputFiles::Role::Lesson, folder + name);
    }
    inputs.addFilesOf(starter);
    inputs.addFilesOf(solution.value_or(starter));
    for (std::size_t index = 1; index < caseCount(); ++index) {
        inputs.addFilesOf(caseAt(index));
    }
    return inputs;
}

std::vector<std::filesystem::path> Lesson::headerFolders() const
{
    std::vector<std::filesystem::path> folders;
    std::ranges::copy_if(starter.options.includePaths, std::back_inserter(folders),
                         [this](const std::string &path) {
                             return platform::liesWithin(path, folder) && !platform::isSameFile(path, folder);
                         });
    return folders;
}

std::string Lesson::caseText(std::size_t index) const
{
    if (index == 0) {
        return "the lesson's own inputs";
    }
    if (rules.isProgram) {
        return fmt::format("the arguments `{}`", argumentsAt(index));
    }
    experiment::ValueTexts scalars = rules.cases.at(index - 1).scalars;
    if (scalars.size() > 1) {
        scalars.erase("seed");
    }
    const auto parts = mapped(scalars, [](const auto &each) { return each.first + " = " + each.second; });
    return parts.empty() ? fmt::format("seed = {}", index) : listText(parts);
}

void Lesson::takeLaunchOf(const experiment::Experiment &attempt, experiment::Experiment &experiment) const
{
    if (!rules.takesStudentsLaunch) {
        return;
    }
    for (const auto &scalar : attempt.scalars) {
        // One that has the name of an argument or a buffer would change the inputs.
        const auto isArgument = [&scalar](const experiment::Launch &launch) {
            return launch.arguments.contains(scalar.first);
        };
        if (std::ranges::none_of(experiment.launches, isArgument)
            && !experiment.buffers.contains(scalar.first)) {
            experiment.scalars.insert(scalar);
        }
    }
    for (std::size_t index = 0; index < std::min(attempt.launches.size(), experiment.launches.size());
         ++index) {
        for (const auto formula :
             {&experiment::Launch::grid, &experiment::Launch::block, &experiment::Launch::shared}) {
            experiment.launches[index].*formula = attempt.launches[index].*formula;
        }
    }
}

bool isLessonFolder(const std::string &folder)
{
    return QDir(QString::fromStdString(folder)).exists("lesson.md");
}

Result<Lesson> loadLesson(const std::string &folder)
{
    const QDir place(QDir::cleanPath(QDir(QString::fromStdString(folder)).absolutePath()));
    const auto pathOf = [&place](const char *name) { return place.filePath(name).toStdString(); };
    auto text = readText(pathOf("lesson.md"));
    WARPGLASS_TRY(text);
    const bool isBare = !place.exists("starter.warp.toml") && place.exists("starter.cu");
    auto starter = experiment::loadExperiment(pathOf(isBare ? "starter.cu" : "starter.warp.toml"));
    WARPGLASS_TRY(starter);
    auto rules = readSource(pathOf("check.toml"), maxTextBytes).and_then([&](const StoredSource &stored) {
        return parseCheckRules(stored.source, starter->experiment);
    });
    WARPGLASS_TRY(rules);
    if (isBare && !rules->isProgram) {
        return fail(ErrorCode::BadFile, fmt::format("There is no {}.", pathOf("starter.warp.toml")),
                    "Only a whole program can do without.");
    }
    Lesson lesson{.id = place.dirName().remove(QRegularExpression("^[0-9]+[-_ ]+(?=.)")).toStdString(),
                  .folder = place.path().toStdString(),
                  .text = std::move(*text),
                  .starter = std::move(starter->experiment),
                  .rules = std::move(*rules)};
    WARPGLASS_TRY(addSolutionOrAnswers(lesson));
    return lesson;
}

} // namespace warpglass::tools
