#include "core/experiment/files/InputFiles.h"

#include "core/data/values/Fill.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/platform/FileWriter.h"

#include <fmt/format.h>

namespace warpglass::experiment {
namespace {

using Role = InputFiles::Role;

std::string_view roleText(Role role)
{
    switch (role) {
    case Role::Source:
        return "the source";
    case Role::Header:
        return "the header";
    case Role::Experiment:
        return "the experiment";
    case Role::Lesson:
        return "the lesson's";
    case Role::Data:
        return "the input";
    case Role::Expectation:
        break;
    }
    return "the expectation";
}

void forEachFile(const Value &value, const std::function<void(const Value &)> &visit)
{
    if (value.kind == Value::Kind::File) {
        visit(value);
    }
    for (const Value &item : value.items) {
        forEachFile(item, visit);
    }
}

} // namespace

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
    forEachFile(parseValue(value).value_or(Value()),
                [&](const Value &file) { add(role, pathOfFile(file, dataFolder)); });
}

} // namespace warpglass::experiment
