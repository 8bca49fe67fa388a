#pragma once

#include "core/base/Error.h"
#include "core/platform/Descriptor.h"

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace warpglass::platform {

struct Invocation
{
    std::vector<std::string>
        words; ///< The first is a path, or a name on this process's PATH. No shell sees them.
    std::map<std::string, std::string> environment; ///< Besides this process's variables, or in their place.
    std::filesystem::path folder;                   ///< Where it starts. Empty for this process's.
};

/// Each that is null stays this process's own.
struct StandardStreams
{
    const Descriptor *input = nullptr;
    const Descriptor *output = nullptr;
    const Descriptor *errors = nullptr;
};

struct ExitCode
{
    int value = 0; ///< The status, or the negative of the signal that ended the process.

    bool isSuccess() const { return value == 0; }
    bool isSignal() const { return value < 0; }
    bool isInterrupt() const;

    /// As a shell has it in `$?`.
    int shellStatus() const { return isSignal() ? 128 - value : value; }

    /// "exited with status 1".
    std::string text() const;
};

/// A program that this one has started. It is killed with this object.
class Process
{
public:
    static Result<Process> start(Invocation invocation, StandardStreams streams = {});

    Process(Process &&other) noexcept;
    ~Process();

    /// Does not wait.
    bool hasEnded();

    /// False if it is still running after this long.
    bool waitForEnd(std::chrono::milliseconds limit);
    ExitCode wait();

    void signal(int number);

private:
    explicit Process(int id)
        : m_id(id)
    {}

    void collect(int options);

    int m_id;
    std::optional<ExitCode> m_exitCode;
};

/// A list as exec() takes it, with a null at the end. They point into `texts`.
std::vector<char *> pointersTo(std::vector<std::string> &texts);

/// Why a program could not be started, from errno.
Error startError(const std::string &program);

int processId();

} // namespace warpglass::platform
