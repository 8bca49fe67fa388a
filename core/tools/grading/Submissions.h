#pragma once

#include "core/base/Error.h"

#include <filesystem>
#include <vector>

namespace warpglass::tools {

struct Submission
{
    std::string name;           ///< As it was given, or its path within the folder that was.
    std::filesystem::path path; ///< Of a source or an experiment file.

    /// With no links in it. Nothing of the submission may lie outside.
    std::filesystem::path folder;

    std::string refusal; ///< Why it cannot be graded, if its name tells that.
};

/// Everything that a class handed in.
struct SubmissionSet
{
    std::vector<Submission> submissions;
    std::vector<Submission> otherFiles; ///< Headers, notes and the like. Only names and paths are set.
};

/// Whether a file is named as CUDA source is: NAME.cu, or NAME.cu.txt as some editors and servers save it.
bool isCudaSource(const std::filesystem::path &path);

/// Whether there is such a file in a folder, at any depth.
bool holdsCudaSource(const std::filesystem::path &folder);

/// A file stands for itself, and a folder for each source and archive in it at any depth, in the order of
/// their names. Hidden folders and links to folders are not entered.
///
/// Fails if a path does not exist, or if the only path is a folder with no source. It reads no file.
Result<SubmissionSet> findSubmissions(const std::vector<std::string> &paths);

} // namespace warpglass::tools
