#include "core/cli/Overrides.h"

#include "core/base/Wording.h"
#include "core/data/values/Value.h"
#include "core/experiment/files/ExperimentFile.h"

#include <fmt/format.h>

#include <QFileInfo>

#include <algorithm>
#include <array>

namespace warpglass::cli {
namespace {

using experiment::Experiment;
using experiment::Launch;

Result<> overrideLaunch(const ExperimentFlags &flags, std::vector<Launch> &launches)
{
    const std::array texts{std::pair(&flags.kernel, &Launch::kernel), std::pair(&flags.grid, &Launch::grid),
                           std::pair(&flags.block, &Launch::block),
                           std::pair(&flags.shared, &Launch::shared)};
    const bool changesOne = std::ranges::any_of(texts, [](const auto &text) { return !text.first->empty(); });
    if (flags.launch > launches.size() || (changesOne && flags.launch == 0 && launches.size() > 1)) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("The experiment has {} launch{}.", launches.size(), launches.size() == 1 ? "" : "es"),
            "Say which one the flags are for with --launch N, counting from 1.");
    }
    for (const auto &[flag, text] : texts) {
        if (!flag->empty()) {
            launches[std::max<std::size_t>(flags.launch, 1) - 1].*text = *flag;
        }
    }
    return {};
}

/// A name means the experiment's scalar or buffer if it has one, else the argument of each launch that gives
/// one.
void overrideArgument(const std::string &name, const std::string &value, std::size_t chosen,
                      Experiment &experiment)
{
    experiment.edits.erase(name);
    if (chosen > 0) {
        experiment.launches[chosen - 1].arguments[name] = value;
        return;
    }
    if (experiment.scalars.contains(name)) {
        experiment.scalars[name] = value;
        return;
    }
    if (experiment.buffers.contains(name) && makesBuffer(value)) {
        experiment.buffers[name] = value;
        return;
    }
    bool isPlaced = false;
    for (Launch &launch : experiment.launches) {
        if (launch.arguments.contains(name) || (!isPlaced && &launch == &experiment.launches.back())) {
            launch.arguments[name] = value;
            isPlaced = true;
        }
    }
}

Result<> checkNames(const ExperimentFlags &flags, const Experiment &given, const Compilation &compilation)
{
    if (!flags.kernel.empty()) {
        WARPGLASS_TRY(compilation.findKernel(flags.kernel));
    }
    const Experiment kept = withDefaults(given, compilation, experiment::Defaults::LaunchSite);
    for (const Assignment &argument :
         splitAssignments("--arg", flags.arguments).value_or(std::vector<Assignment>())) {
        const auto takesIt = [&argument](const Launch &launch) {
            return launch.arguments.contains(argument.name);
        };
        if (!kept.scalars.contains(argument.name) && !kept.buffers.contains(argument.name)
            && std::ranges::none_of(kept.launches, takesIt)) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("The kernel has no parameter {}.", quotedText(argument.name)));
        }
    }
    for (const Assignment &symbol :
         splitAssignments("--symbol", flags.symbols).value_or(std::vector<Assignment>())) {
        if (!kept.symbols.contains(symbol.name)) {
            return fail(
                ErrorCode::BadArgument,
                fmt::format("There is no __constant__ or __device__ variable {}.", quotedText(symbol.name)));
        }
    }
    return {};
}

} // namespace

Result<std::vector<Assignment>> splitAssignments(std::string_view flag, const std::vector<std::string> &words)
{
    std::vector<Assignment> assignments;
    for (const std::string &word : words) {
        const std::size_t sign = word.find('=');
        const std::string name = QByteArray::fromStdString(word.substr(0, sign)).trimmed().toStdString();
        if (sign == std::string::npos || name.empty() || sign + 1 == word.size()) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{} takes NAME=VALUE, not {}.", flag, quotedText(word)));
        }
        assignments.push_back({name, word.substr(sign + 1)});
    }
    return assignments;
}

Result<experiment::ValueTexts> valuesOfFlag(std::string_view flag, const std::vector<std::string> &words,
                                            const Experiment &experiment)
{
    const auto assignments = splitAssignments(flag, words);
    WARPGLASS_TRY(assignments);
    const auto fromHere = [&experiment](std::string_view path) {
        const QFileInfo file(QString::fromStdString(std::string(path)));
        return (experiment.dataFolder.empty() ? file.filePath() : file.absoluteFilePath()).toStdString();
    };
    experiment::ValueTexts texts;
    for (const auto &[name, value] : *assignments) {
        if (!texts.emplace(name, withFilePaths(value, fromHere)).second) {
            return fail(ErrorCode::BadArgument, fmt::format("{} {} is given more than once.", flag, name));
        }
    }
    return texts;
}

Result<Experiment> experimentFor(const ExperimentFlags &flags)
{
    auto stored = experiment::loadExperiment(flags.file);
    WARPGLASS_TRY(stored);
    Experiment &experiment = stored->experiment;
    flags.compiler.applyTo(experiment.options);
    WARPGLASS_TRY(overrideLaunch(flags, experiment.launches));
    const auto arguments = valuesOfFlag("--arg", flags.arguments, experiment);
    WARPGLASS_TRY(arguments);
    for (const auto &[name, value] : *arguments) {
        overrideArgument(name, value, flags.launch, experiment);
    }
    const auto symbols = valuesOfFlag("--symbol", flags.symbols, experiment);
    WARPGLASS_TRY(symbols);
    for (const auto &[name, value] : *symbols) {
        experiment.symbols[name] = value;
        experiment.edits.erase(name);
    }
    const auto types = valuesOfFlag("--type", flags.types, experiment);
    WARPGLASS_TRY(types);
    for (const auto &[name, type] : *types) {
        experiment.formats[name].type = type;
    }
    return std::move(experiment);
}

experiment::InputFiles inputFilesOf(const ExperimentFlags &flags, const Experiment &given)
{
    experiment::InputFiles inputs;
    inputs.addStored(flags.file);
    inputs.addFilesOf(given);
    return inputs;
}

Result<DeviceInfo> compileWithFlags(const ExperimentFlags &flags, const Experiment &experiment,
                                    const std::optional<DeviceId> &device, experiment::Runner &runner,
                                    Waiter &waiter, Report &report)
{
    const auto chosen = experiment::chooseTarget(waiter.resultOf(runner.machine()), device);
    WARPGLASS_TRY(chosen);
    const auto compiled =
        waiter.resultOf(runner.compile(compileRequestFor(experiment, chosen->target), waiter.token()));
    WARPGLASS_TRY(compiled);
    report.compilation = *compiled;
    WARPGLASS_TRY(report.compilation->check());
    WARPGLASS_TRY(checkNames(flags, experiment, *report.compilation));
    return chosen->info;
}

} // namespace warpglass::cli
