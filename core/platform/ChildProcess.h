#pragma once

#include "core/platform/Process.h"
#include "core/platform/Stream.h"

#include <memory>
#include <stop_token>
#include <vector>

namespace warpglass::platform {

/// A program whose standard input and output are a Stream. It is ended with this object.
class ChildProcess
{
public:
    /// The first word is a path, or a name on the PATH. No shell sees the words.
    static Result<std::unique_ptr<ChildProcess>> start(std::vector<std::string> words);

    ChildProcess(Process process, Descriptor socket, Descriptor errors);
    ChildProcess(const ChildProcess &) = delete;
    ChildProcess &operator=(const ChildProcess &) = delete;
    ~ChildProcess();

    Stream &stream() { return m_stream; }

    /// Does not wait.
    bool hasEnded() { return m_process.hasEnded(); }

    /// False if it is still running after this long.
    bool waitForEnd(std::chrono::milliseconds limit) { return m_process.waitForEnd(limit); }

    /// Whether it has ended, and with the status 0.
    bool hasSucceeded() { return hasEnded() && m_process.wait().isSuccess(); }

    /// Ends its input, and returns what it writes until it has ended. A stop asks it to terminate.
    std::string readToEnd(const std::stop_token &stop = {});

    /// Hangs up, and kills the process unless it soon exits. Says how it ended: "exited with status 1".
    std::string end();

    /// The last of what it wrote to standard error.
    std::string lastErrors() const;

private:
    Process m_process;
    Stream m_stream;
    Descriptor m_errors;
};

} // namespace warpglass::platform
