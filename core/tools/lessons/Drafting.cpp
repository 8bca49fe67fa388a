#include "core/data/files/Files.h"
#include "core/experiment/files/ExperimentFile.h"
#include "core/model/Column.h"
#include "core/tools/lessons/Authoring.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <ranges>

namespace warpglass::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view textOutline = R"(# {}

TODO: Say why this matters.

## Worked example

TODO: Show the idea on a small case. A picture in this folder goes in as `![What it shows](picture.svg)`.

## Predict

TODO: Ask what will happen, and tick the right answer.

- [ ] One answer
- [x] The right answer

TODO: Explain why. It is shown once the student has chosen.

## Your task

TODO: Say what to write. Then press **Check Answer**.

## Hint

TODO: Give a first step.

## Afterwards

TODO: Say what to remember.
)";

std::string outlineFor(const SourceFile &source)
{
    return fmt::format(textOutline, fs::path(source.path).stem().string());
}

/// Empties the first body at or after a line. Comments and literals may hold braces of their own.
std::string withBodyEmptied(const std::string &source, int line)
{
    const QString text = QString::fromStdString(source);
    const QRegularExpression part(R"(//[^\n]*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{}])");
    qsizetype open = 0;
    int depth = 0;
    for (const QRegularExpressionMatch &match :
         part.globalMatch(text, line > 1 ? text.section('\n', 0, line - 2).size() : 0)) {
        if (match.captured() == "{" && depth++ == 0) {
            open = match.capturedEnd();
        } else if (match.captured() == "}" && --depth == 0) {
            return (text.left(open) + "\n    // Your code goes here.\n" + text.mid(match.capturedStart()))
                .toStdString();
        }
    }
    return source;
}

/// The check can replace only what stands under [scalars] and [buffers].
void hoistArguments(experiment::Experiment &experiment, const Compilation &compilation,
                    std::span<const Buffer> inputs)
{
    if (experiment.launches.size() != 1) {
        return;
    }
    experiment::Launch &launch = experiment.launches.front();
    const KernelInfo *kernel = compilation.findKernel(launch.kernel).value_or(nullptr);
    for (const Parameter &parameter : kernel != nullptr ? kernel->parameters : std::vector<Parameter>()) {
        const bool isOwnBuffer = std::ranges::count(inputs, parameter.name, &Buffer::name) != 0;
        if (launch.arguments.contains(parameter.name)
            && (isOwnBuffer || parameter.type.kind == TypeKind::Scalar)) {
            experiment::ValueTexts &section = isOwnBuffer ? experiment.buffers : experiment.scalars;
            launch.arguments.insert(section.insert(launch.arguments.extract(parameter.name)).node);
        }
    }
}

/// Random numbers of the same range. Nothing for a buffer of one value, which is most likely an output.
std::optional<std::string> randomFillLike(const Buffer &buffer, const std::string &fill)
{
    if (buffer.element.kind != TypeKind::Scalar || buffer.written || buffer.count() == 0) {
        return std::nullopt;
    }
    const Column column{.scalar = buffer.element.scalar};
    const auto numbers =
        std::views::iota(std::size_t{0}, buffer.count())
        | std::views::transform([&](std::size_t index) { return numberAt(buffer, index, column); });
    const auto [least, most] = std::ranges::minmax(numbers);
    if (!(least < most) || !std::isfinite(most - least)) {
        return std::nullopt;
    }
    std::string extents = QRegularExpression(R"(^\s*(?:iota|random)\((.*?)(?:,\s*\w+\s*=[^=].*)?\)\s*$)")
                              .match(QString::fromStdString(fill))
                              .captured(1)
                              .toStdString();
    if (extents.empty()) {
        extents = buffer.shape.empty() ? std::to_string(buffer.count())
                                       : fmt::format("{}", fmt::join(buffer.shape, ", "));
    }
    return fmt::format("random({}, seed=seed, min={}, max={})", extents, least, most);
}

std::string kernelCheckFor(const experiment::Experiment &experiment, std::span<const Buffer> inputs)
{
    const bool hasFloats = std::ranges::any_of(inputs, [](const Buffer &buffer) {
        return buffer.element.kind != TypeKind::Scalar || isFloating(buffer.element.scalar);
    });
    std::string text = "version = 2\n";
    text += hasFloats ? "relative = 1e-5\nabsolute = 1e-6\n" : "";
    text += inputs.empty() ? "printed = \"any-order\"\n" : "";
    text += "\n[buffers]\n";
    for (const Buffer &input : inputs) {
        const auto fill = experiment.buffers.find(input.name);
        if (const auto random =
                fill != experiment.buffers.end() ? randomFillLike(input, fill->second) : std::nullopt) {
            text += fmt::format("{} = \"{}\"\n", input.name, *random);
        }
    }
    return text
           + "\n# Each case is one more run, with a seed of its own.\n# It may set scalars too, as in n = "
             "33.\n[[case]]\n\n[[case]]\n\n# A pack leaves this one out.\n[[withheld_case]]\n";
}

/// Under names that the experiment's texts then give.
Result<> copyDataFiles(const experiment::Experiment &experiment, LessonDraft &draft)
{
    experiment::InputFiles inputs;
    inputs.addFilesOf(experiment);
    const std::vector<std::string> others = inputs.withoutData().paths();
    for (const std::string &path : inputs.paths()) {
        if (std::ranges::count(others, path) != 0) {
            continue;
        }
        if (!platform::liesWithin(path, experiment.dataFolder)) {
            return fail(ErrorCode::BadFile,
                        fmt::format("A lesson must hold its data, but {} lies elsewhere.", path),
                        "Copy it beside the source, and import it from there.");
        }
        auto bytes = readFile(path, maxAnswersBytes);
        WARPGLASS_TRY(bytes);
        draft[fs::relative(path, experiment.dataFolder)] = std::move(*bytes);
    }
    return {};
}

/// As if the lesson lay where the experiment's data does.
std::string starterFileFor(experiment::Experiment experiment)
{
    const fs::path folder = fs::absolute(experiment.dataFolder.empty() ? "." : experiment.dataFolder);
    experiment.source.path = folder / "starter.cu";
    return experimentText(experiment, folder / "starter.warp.toml");
}

} // namespace

Result<LessonDraft> draftKernelLesson(const experiment::Experiment &experiment,
                                      const Compilation &compilation, std::span<const Buffer> inputs)
{
    if (compilation.deviceFiles.size() > 1) {
        return fail(ErrorCode::BadFile,
                    fmt::format("A lesson begins as one source, but this one includes {}.",
                                compilation.deviceFiles[1].path),
                    "Move what it needs into the source.");
    }
    experiment::Experiment starter = experiment;
    starter.usesDefaults = false;
    hoistArguments(starter, compilation, inputs);
    const KernelInfo *kernel = compilation.findKernel(starter.launches.back().kernel).value_or(nullptr);
    LessonDraft draft{
        {"lesson.md", outlineFor(experiment.source)},
        {"solution.cu", experiment.source.text},
        {"starter.cu", withBodyEmptied(experiment.source.text, kernel != nullptr ? kernel->line : 1)},
        {"starter.warp.toml", starterFileFor(starter)},
        {"check.toml", kernelCheckFor(starter, inputs)}};
    WARPGLASS_TRY(copyDataFiles(starter, draft));
    return draft;
}

LessonDraft draftProgramLesson(const experiment::Experiment &experiment, const std::string &arguments)
{
    const std::string &source = experiment.source.text;
    const std::size_t kernel = std::min(source.find("__global__"), source.size());
    const int line = 1 + static_cast<int>(std::ranges::count(source.substr(0, kernel), '\n'));
    const std::string quoted =
        QString::fromStdString(arguments).replace('\\', R"(\\)").replace('"', R"(\")").toStdString();
    return {
        {"lesson.md", outlineFor(experiment.source)},
        {"solution.cu", source},
        {"starter.cu", withBodyEmptied(source, line)},
        {"starter.warp.toml",
         starterFileFor(
             {.options = experiment.options, .launches = {{}}, .dataFolder = experiment.dataFolder})},
        {"check.toml",
         fmt::format("version = 2\nprogram = true\nrelative = 1e-5\narguments = \"{0}\"\n\n"
                     "# Each case is one more run. Give it other arguments.\n[[case]]\narguments = \"{0}\"\n",
                     quoted)}};
}

} // namespace warpglass::tools
