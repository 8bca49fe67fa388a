#include "core/experiment/files/ExperimentFile.h"

#include "core/base/Text.h"

#include <QFileInfo>

#include <filesystem>

namespace warpglass::experiment {

bool isExperimentPath(const std::string &path)
{
    return lowered(path).ends_with(".toml");
}

std::string experimentPathFor(const std::string &sourcePath)
{
    return std::filesystem::path(sourcePath).replace_extension(".warp.toml");
}

std::string sourcePathFor(const std::string &experimentPath)
{
    std::filesystem::path path(experimentPath);
    if (lowered(experimentPath).ends_with(".warp.toml")) {
        path.replace_extension();
    }
    return path.replace_extension(".cu");
}

Result<StoredExperiment> loadExperiment(const std::string &path)
{
    Result<Experiment> experiment = Experiment{.source = {path}, .launches = {{}}};
    std::string text;
    if (isExperimentPath(path)) {
        auto stored = readSource(path, maxExperimentBytes);
        WARPGLASS_TRY(stored);
        text = std::move(stored->source.text);
        experiment = parseExperiment(text, path);
        WARPGLASS_TRY(experiment);
    }
    auto source = readSource(experiment->source.path);
    if (!source) {
        return fail(isExperimentPath(path) ? located("The source of " + path, source.error())
                                           : source.error());
    }
    experiment->source = std::move(source->source);
    return StoredExperiment{std::move(*experiment), std::move(text)};
}

Result<StoredSource> readReplaceableExperiment(const std::string &path)
{
    auto stored = readSource(path, maxExperimentBytes);
    WARPGLASS_TRY(stored);
    if (auto parsed = parseExperiment(stored->source.text, path); !parsed) {
        parsed.error().hint = "The file was left as it is. Mend it, or save under another name.";
        return fail(parsed.error());
    }
    return stored;
}

Result<StoredSource> experimentFileFor(const Experiment &experiment, const std::string &path)
{
    auto file =
        QFileInfo::exists(QString::fromStdString(path)) ? readReplaceableExperiment(path) : StoredSource();
    WARPGLASS_TRY(file);
    file->source = {path, experimentText(experiment, path, file->source.text)};
    return file;
}

Result<> saveExperiment(const Experiment &experiment, const std::string &path)
{
    const auto file = experimentFileFor(experiment, path);
    WARPGLASS_TRY(file);
    return platform::writeFiles({pendingTextFile(*file)});
}

} // namespace warpglass::experiment
