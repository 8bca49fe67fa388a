#pragma once

#include "core/data/files/SourceFiles.h"
#include "core/experiment/Experiment.h"

namespace warpglass::experiment {

/// The newest version of the format. Every earlier one still opens.
constexpr int experimentFileVersion = 1;

constexpr std::uint64_t maxExperimentBytes = 64 << 20;

struct StoredExperiment
{
    Experiment experiment; ///< With its source read, and with the file's folder as its data folder.
    std::string text;      ///< Of the experiment file. Empty for a bare source.
};

/// Whether the name ends in ".toml", in any case.
bool isExperimentPath(const std::string &path);

/// "heat.warp.toml" beside "heat.cu".
std::string experimentPathFor(const std::string &sourcePath);

/// "heat.cu" beside "heat.warp.toml": the source of an experiment that names none.
std::string sourcePathFor(const std::string &experimentPath);

/// Reads a .warp.toml file and its source. Any other file is read as a source, with one empty launch.
Result<StoredExperiment> loadExperiment(const std::string &path);

/// The .warp.toml file that a save would replace. Fails if it does not parse, since it may then be a newer
/// release's work, or the user's own, half done.
Result<StoredSource> readReplaceableExperiment(const std::string &path);

/// The .warp.toml file as it should be saved. Where it exists, only the values that differ are rewritten, so
/// its comments, its layout and its encoding stay.
Result<StoredSource> experimentFileFor(const Experiment &experiment, const std::string &path);

/// Writes that file, but not the source.
Result<> saveExperiment(const Experiment &experiment, const std::string &path);

// The same without touching the disk. `path` is where the text belongs, which relative paths start from.

/// The experiment's source has its path, and no text.
Result<Experiment> parseExperiment(std::string_view text, const std::string &path);
std::string experimentText(const Experiment &experiment, const std::string &path,
                           std::string_view previousText = {});

} // namespace warpglass::experiment
