#pragma once

#include "core/base/Progress.h"
#include "core/platform/ScratchFolder.h"
#include "core/tools/grading/Students.h"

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
    Student student;     ///< By the name of the file or the folder that it came in.
};

/// Everything that a class handed in.
struct SubmissionSet
{
    std::vector<Submission> submissions;
    std::vector<Submission> otherFiles; ///< Headers, notes and the like. Only names and paths are set.
    LearningSystem system = LearningSystem::None;
    std::shared_ptr<platform::ScratchFolder> scratch; ///< Holds what had to be unpacked or sorted.
};

/// A link is there, wherever it leads.
bool isThere(const std::filesystem::path &path);

/// Whether a file is named as CUDA source is: NAME.cu, or NAME.cu.txt as some editors and servers save it.
bool isCudaSource(const std::filesystem::path &path);

/// Whether there is such a file in a folder, at any depth.
bool holdsCudaSource(const std::filesystem::path &folder);

/// A source stands for itself, and a folder or an archive for each source in it at any depth, in the order of
/// their names. Hidden folders and links to folders are not entered. Of a student's attempts on Blackboard,
/// the last counts.
///
/// Fails if a path does not exist, or if the only path holds no source.
Result<SubmissionSet> findSubmissions(const std::vector<std::string> &paths, const Progress &progress = {});

} // namespace warpglass::tools
