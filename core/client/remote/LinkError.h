#pragma once

#include "core/platform/ChildProcess.h"

#include <chrono>
#include <span>

/// The words for a link that has failed, with the cure where the symptom is a known one.
namespace warpglass::client {

/// Ends the process. `command` includes the worker's name, and `preamble` is what it printed.
Error explainNoGreeting(platform::ChildProcess &process, std::span<const std::string> command,
                        const std::string &preamble);

/// Ends the process of a worker that had greeted.
Error explainLoss(platform::ChildProcess &process, std::span<const std::string> via);

Error otherRelease(int theirProtocol, std::span<const std::string> via);
Error silentLink(std::span<const std::string> via, std::chrono::milliseconds silence);

/// " It said: ..", with the last lines of a program's messages. Empty if there are none.
std::string quotation(const std::string &messages);

/// What to do about these messages of ssh or srun. Empty if they are not known.
std::string cureFor(const std::string &messages);

/// Whether copyWorker() is the cure for this failure.
bool wantsWorkerCopied(const Error &error);

} // namespace warpglass::client
