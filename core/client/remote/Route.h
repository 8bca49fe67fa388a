#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

/// What can be told from the words of a `via` command, and from what its programs say.
namespace warpglass::client {

/// The words that reach the far side's files without asking for a GPU: those before any srun.
std::vector<std::string> loginPart(std::span<const std::string> via);

/// `via` with `-n1` for its srun. Inside an allocation, or with --cpus-per-task, srun would start several
/// workers, which would all answer.
std::vector<std::string> withOneTask(std::vector<std::string> via);

/// Whether what follows `via` is read by a shell, as it is behind ssh.
bool passesThroughShell(std::span<const std::string> via);

/// The words as one would type them.
std::string commandText(std::span<const std::string> words);

/// Whether a scheduler has said that the job is waiting.
bool saysQueued(const std::string &messages);

/// The number of the job that srun has said is waiting.
std::optional<std::string> queuedSlurmJob(const std::string &messages);

} // namespace warpglass::client
