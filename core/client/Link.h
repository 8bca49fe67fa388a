#pragma once

#include "core/client/ClientOptions.h"
#include "core/client/Stopping.h"
#include "core/platform/ChildProcess.h"

namespace warpglass::client {

/// Starts a worker where the options say, and waits for its greeting, which may mean waiting in a queue.
/// If stopped there, it leaves the queue.
Result<std::unique_ptr<platform::ChildProcess>> openLink(const ClientOptions &options,
                                                         const std::stop_token &stop);

} // namespace warpglass::client
