#pragma once

#include "core/platform/Process.h"

#include <cstdint>
#include <span>

/// Lets the CUDA runtime in a user's program learn of that program's faults, its crash and Ctrl-C.
namespace warpglass::platform {

struct AccessFault
{
    std::uint64_t address =
        0; ///< 0 for one that no process could have, since the processor does not tell it.
    bool isWrite = false;
    std::span<const std::uint64_t> registers; ///< Those that most likely held the address come first.
};

enum class FaultAction {
    Crash,
    Retry,
    Step, ///< Retry, and call stepped() after that one instruction, where the processor can do that.
};

/// Its functions run in signal handlers, on the thread that got the signal.
class SignalListener
{
public:
    virtual ~SignalListener() = default;

    virtual FaultAction accessFaulted(const AccessFault &fault) = 0;
    virtual void stepped() = 0;

    /// The process ends when this returns, or after a few seconds if it does not. The heap may be corrupt.
    /// `fault` is null unless an access was the cause.
    virtual void crashing(ExitCode cause, const AccessFault *fault) = 0;

    /// Returns whether the process goes on for now.
    virtual bool interrupted() = 0;
};

/// The listener must last as long as the process. A handler that the program has set already stays.
void listenToSignals(SignalListener &listener);

/// Ends the process as Ctrl-C does, after a call of SignalListener::crashing().
[[noreturn]] void endAsInterrupted();

} // namespace warpglass::platform
