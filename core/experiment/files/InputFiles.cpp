#include "core/experiment/files/InputFiles.h"

#include "core/base/Containers.h"
#include "core/data/values/Fill.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/platform/FileWriter.h"

#include <fmt/format.h>

#include <array>

namespace warpglass::experiment {
namespace {

std::string_view roleText(InputFiles::Role role)
{
    constexpr std::array words{"the source",   "the header", "the experiment",
                               "the lesson's", "the input",  "the expectation"};
    return words.at(static_cast<std::size_t>(role));
}

} // namespace

std::vector<std::string> dataFilesIn(const Value &value, const std::string &dataFolder)
{
    std::vector<std::string> paths;
    if (value.kind == Value::Kind::File) {
        paths.push_back(pathOfFile(value, dataFolder));
    }
    for (const Value &item : value.items) {
        appendTo(paths, dataFilesIn(item, dataFolder));
    }
    return paths;
}

void InputFiles::add(Role role, const std::string &path)
{
    m_files.emplace(role, path);
}

void InputFiles::addFilesOf(const Experiment &experiment)
{
    add(Role::Source, experiment.source.path);
    add(Role::Experiment, experimentPathFor(experiment.source.path));
    const auto addValues = [&](const ValueTexts &values) {
        for (const auto &[name, value] : values) {
            addDataOf(Role::Data, value, experiment.dataFolder);
        }
    };
    addValues(experiment.scalars);
    addValues(experiment.buffers);
    addValues(experiment.symbols);
    for (const Launch &launch : experiment.launches) {
        addValues(launch.arguments);
    }
    for (const auto &[name, expectation] : experiment.expectations) {
        addDataOf(Role::Expectation, expectation.values, experiment.dataFolder);
        if (expectation.reference) {
            addValues(expectation.reference->arguments);
        }
    }
}

void InputFiles::addHeadersOf(const Compilation &compilation)
{
    for (const SourceFile &header : compilation.deviceFiles) {
        add(Role::Header, header.path);
    }
}

void InputFiles::addStored(const std::string &path)
{
    if (!isExperimentPath(path)) {
        add(Role::Source, path);
        return;
    }
    add(Role::Experiment, path);
    if (const auto stored = loadExperiment(path)) {
        addFilesOf(stored->experiment);
    }
}

InputFiles InputFiles::withoutData() const
{
    InputFiles rest = *this;
    std::erase_if(rest.m_files, [](const auto &file) {
        return file.first == Role::Data || file.first == Role::Expectation;
    });
    return rest;
}

std::vector<std::string> InputFiles::paths() const
{
    return mapped(m_files, [](const auto &file) { return file.second; });
}

Result<> InputFiles::checkOutput(const std::string &path) const
{
    for (const auto &[role, input] : m_files) {
        if (platform::isSameFile(path, input)) {
            return fail(ErrorCode::BadFile,
                        fmt::format("Writing {} would replace {} {}.", path, roleText(role), input),
                        "Choose another name.");
        }
    }
    return {};
}

void InputFiles::addDataOf(Role role, const std::string &value, const std::string &dataFolder)
{
    for (const std::string &path : dataFilesIn(parseValue(value).value_or(Value()), dataFolder)) {
        add(role, path);
    }
}

} // namespace warpglass::experiment
