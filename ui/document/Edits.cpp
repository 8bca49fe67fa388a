#include "ui/document/Edits.h"

#include "core/base/Containers.h"
#include "core/data/values/Value.h"

#include <QRegularExpression>

#include <filesystem>

namespace warpglass::ui {

using experiment::Experiment;
using experiment::ValueTexts;

namespace {

/// The arguments of the launch that fills a buffer, or if none does, the experiment's own buffers.
auto &homeOfFill(auto &experiment, const std::string &name)
{
    for (auto &launch : experiment.launches) {
        if (launch.arguments.contains(name) && !isReference(launch.arguments.at(name))) {
            return launch.arguments;
        }
    }
    return experiment.buffers;
}

/// Takes away what belonged to a buffer's old fill: the cells typed over it, and the shape of a file.
void forgetFill(Experiment &experiment, const std::string &name)
{
    experiment.edits.erase(name);
    if (readsFile(viewedBuffer(valueOr(homeOfFill(experiment, name), name)))
        && experiment.formats.contains(name)) {
        experiment.formats[name].shape.clear();
        std::erase_if(experiment.formats,
                      [](const auto &entry) { return entry.second == experiment::BufferFormat(); });
    }
}

} // namespace

void setText(ValueTexts &texts, const std::string &name, const std::string &text)
{
    if (text.empty()) {
        texts.erase(name);
    } else {
        texts[name] = text;
    }
}

bool isReference(const std::string &text)
{
    static const QRegularExpression nameAndOffset(R"(^\s*[A-Za-z_][\w.]*\s*(\+.*)?$)");
    return nameAndOffset.match(QString::fromStdString(text)).hasMatch();
}

std::string argumentText(const Experiment &experiment, std::size_t launch, const Parameter &parameter)
{
    const std::string &name = parameter.name;
    if (const ValueTexts &arguments = experiment.launches[launch].arguments; arguments.contains(name)) {
        return arguments.at(name);
    }
    return valueOr(
        parameter.type.kind == TypeKind::Pointer ? homeOfFill(experiment, name) : experiment.scalars, name);
}

void setArgument(Experiment &experiment, std::size_t launch, const Parameter &parameter,
                 const std::string &text)
{
    const std::string &name = parameter.name;
    ValueTexts &arguments = experiment.launches[launch].arguments;
    if (parameter.type.kind != TypeKind::Pointer) {
        if (!arguments.contains(name) && experiment.scalars.contains(name)) {
            experiment.scalars[name] = text; // Even if empty, since other formulas may need it back.
        } else {
            setText(arguments, name, text);
        }
    } else if (isReference(text) || (text.empty() && isReference(valueOr(arguments, name)))) {
        if (&homeOfFill(experiment, name) == &arguments) {
            forgetFill(experiment, name);
        }
        setText(arguments, name, text);
    } else if (experiment.launches.size() == 1 && !experiment.buffers.contains(name)) {
        forgetFill(experiment, name);
        setText(arguments, name, text);
    } else {
        if (isReference(valueOr(arguments, name))) {
            arguments.erase(name);
        }
        setFill(experiment, {}, name, text);
    }
}

void setFill(Experiment &experiment, const Compilation &program, const std::string &name,
             const std::string &text)
{
    forgetFill(experiment, name);
    const bool isVariable = std::ranges::count(program.variables, name, &VariableInfo::name) > 0;
    ValueTexts &home = isVariable ? experiment.symbols : homeOfFill(experiment, name);
    setText(home, name, text.empty() ? text : withViewedBuffer(valueOr(home, name), text));
}

std::string fileValue(const Experiment &experiment, const std::string &path, const TableOptions &options)
{
    const std::string relative =
        std::filesystem::path(path).lexically_relative(experiment.dataFolder).string();
    const bool isInside = !experiment.dataFolder.empty() && !relative.empty() && !relative.starts_with("..");
    return fileValueText(isInside ? relative : path, options);
}

} // namespace warpglass::ui
