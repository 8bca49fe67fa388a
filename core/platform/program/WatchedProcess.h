#pragma once

#include "core/platform/Process.h"

#include <functional>

namespace warpglass::platform {

/// Where a program's standard streams lead.
enum class StreamRoute {
    Inherited, ///< To this process's own.
    Captured,  ///< Output and errors come here, apart. Input is this process's.
    Detached,  ///< The same, but there is no input.
    Logged,    ///< Output and errors come here together, as output. There is no input.
    Terminal,  ///< All three are a terminal whose other side is here.
};

enum class OutputChannel { Output, Errors };

using OutputHandler = std::function<void(OutputChannel, std::string_view)>;

/// A program whose output is read as it comes.
class WatchedProcess
{
public:
    static Result<WatchedProcess> start(Invocation invocation, StreamRoute route, OutputHandler onOutput);

    /// Passes output on for up to this long. Returns how the program ended, once it has.
    std::optional<ExitCode> poll(std::chrono::milliseconds limit);

    /// Types into the terminal, and returns how many of the bytes it had room for.
    std::size_t type(std::string_view text);

    void kill();

private:
    WatchedProcess(Process process, Descriptor output, Descriptor errors, OutputHandler onOutput);

    /// False if there was nothing.
    bool passOutputOn(std::chrono::milliseconds limit);

    Process m_process;
    Descriptor m_output;
    Descriptor m_errors;
    OutputHandler m_onOutput;
};

struct ToolOutcome
{
    ExitCode exitCode;
    std::string log; ///< Its output and its errors.
};

/// Runs a tool, such as a compiler, to its end.
Result<ToolOutcome> runTool(Invocation invocation);

/// What typing Ctrl-D sends to a terminal.
constexpr char endOfInput = '\x04';

enum class Termination { Interrupt, Kill };

/// Signals each process that was started with this variable, however it has detached itself since. Returns
/// how many there were.
std::size_t terminateProcessesWith(const std::string &variable, const std::string &value, Termination how);

/// Has the system kill this process when its parent ends, if that is the one given.
void endWithParent(int parentId);

} // namespace warpglass::platform
