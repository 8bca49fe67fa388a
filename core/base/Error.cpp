#include "core/base/Error.h"

namespace warpglass {

std::string Error::message() const
{
    return hint.empty() ? cause : cause + ' ' + hint;
}

std::string_view statusWord(ErrorCode code)
{
    switch (code) {
    case ErrorCode::CompileError:
        return "compile-error";
    case ErrorCode::KernelFault:
        return "fault";
    case ErrorCode::TimedOut:
        return "timeout";
    case ErrorCode::Stopped:
        return "stopped";
    case ErrorCode::UnmetExpectation:
        return "unmet-expectation";
    case ErrorCode::ProgramFailed:
        return "program-failed";
    case ErrorCode::BadArgument:
        return "bad-argument";
    case ErrorCode::BadFile:
        return "bad-file";
    case ErrorCode::BadLaunch:
        return "bad-launch";
    case ErrorCode::OutOfMemory:
        return "out-of-memory";
    case ErrorCode::NoDevice:
        return "no-device";
    case ErrorCode::NoCompiler:
        return "no-compiler";
    case ErrorCode::Unsupported:
        return "unsupported";
    case ErrorCode::Unchecked:
        return "unchecked";
    case ErrorCode::DriverFailure:
        return "driver-failure";
    case ErrorCode::WorkerLost:
        return "worker-lost";
    }
    return "unknown";
}

} // namespace warpglass
