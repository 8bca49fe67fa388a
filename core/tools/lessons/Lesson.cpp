#include "core/tools/lessons/Lesson.h"

#include "core/base/Text.h"
#include "core/experiment/files/ExperimentFile.h"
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
    const bool hasOwn = QFileInfo::exists(QString::fromStdString(own));
    auto stored = experiment::loadExperiment(hasOwn ? own : sourcePath);
    WARPGLASS_TRY(stored);
    starter.source = std::move(stored->experiment.source);
    if (hasOwn) {
        starter.launches = std::move(stored->experiment.launches);
        starter.scalars.merge(stored->experiment.scalars);
    }
    return starter;
}

} // namespace

experiment::Experiment Lesson::caseAt(std::size_t index) const
{
    experiment::Experiment experiment = starter;
    experiment.expectations.clear();
    if (index == 0) {
        return experiment;
    }
    experiment.scalars["seed"] = std::to_string(index);
    for (const auto &[name, value] : rules.cases.at(index - 1)) {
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
    inputs.addFilesOf(solution);
    for (std::size_t index = 1; index < caseCount(); ++index) {
        inputs.addFilesOf(caseAt(index));
    }
    return inputs;
}

std::string Lesson::caseText(std::size_t index) const
{
    if (index == 0) {
        return "the lesson's own inputs";
    }
    std::vector<std::string> parts;
    for (const auto &[name, value] : rules.cases.at(index - 1)) {
        parts.push_back(fmt::format("{} = {}", name, value));
    }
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
    auto starter = experiment::loadExperiment(pathOf("starter.warp.toml"));
    WARPGLASS_TRY(starter);
    auto solution = readSolution(pathOf("solution.cu"), starter->experiment);
    WARPGLASS_TRY(solution);
    auto rules = readSource(pathOf("check.toml"), maxTextBytes).and_then([&](const StoredSource &stored) {
        return parseCheckRules(stored.source, starter->experiment);
    });
    WARPGLASS_TRY(rules);
    return Lesson{.id = place.dirName().remove(QRegularExpression("^[0-9]+[-_ ]+(?=.)")).toStdString(),
                  .folder = place.path().toStdString(),
                  .text = std::move(*text),
                  .starter = std::move(starter->experiment),
                  .solution = std::move(*solution),
                  .rules = std::move(*rules)};
}

} // namespace warpglass::tools
