#pragma once

#include "core/experiment/Experiment.h"
#include "core/tools/grading/Submissions.h"

namespace warpglass::tools {

constexpr std::uint64_t maxSubmittedBytes = 256 << 10; ///< For each file.
constexpr std::size_t maxSubmittedHeaders = 64;

/// A submission as it was read. Its source and its headers have paths within its folder.
struct SubmittedWork
{
    /// Has no launch unless an experiment file came with the source, and was wanted.
    experiment::Experiment attempt;
    std::vector<SourceFile> headers;
    std::vector<std::filesystem::path> files; ///< All that belong to it, by their whole paths.
};

enum class LaunchUse { Ignore, Take };

/// Reads a submission and the headers that it includes. Fails if a file is too long, is no regular file or a
/// link, lies outside the submission's folder, or belongs to another of `all`. The source is in `work` even
/// then, if it was read.
Result<> readSubmission(const Submission &submission, std::span<const Submission> all, LaunchUse launchUse,
                        SubmittedWork &work);

/// Writes the headers into an empty folder, and gives the attempt with its source there. The compiler then
/// finds none of the files that lay beside the submission. A failure is that of this computer.
Result<experiment::Experiment> stage(const SubmittedWork &work, const std::filesystem::path &folder);

} // namespace warpglass::tools
