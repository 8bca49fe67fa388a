#pragma once

#include <tl/expected.hpp>

#include <string>
#include <string_view>

namespace warpglass {

enum class ErrorCode {
    // The kernel is at fault.
    CompileError,
    KernelFault,
    TimedOut,
    Stopped,
    UnmetExpectation,
    ProgramFailed, ///< A whole program ended with a status other than 0, and nothing was found.
    // The call or one of its inputs is wrong.
    BadArgument,
    BadFile,
    BadLaunch,
    OutOfMemory,
    // This machine lacks something.
    NoDevice,
    NoCompiler,
    Unsupported,
    Unchecked, ///< The kernel ran, but a check could not be made to its end.
    DriverFailure,
    WorkerLost,
};

/// A failure, in words for the person who has to act on it.
struct Error
{
    ErrorCode code = ErrorCode::BadArgument;
    std::string cause; ///< One sentence that says what went wrong.
    std::string hint;  ///< One sentence that says what to do about it. May be empty.

    /// The cause followed by the hint.
    std::string message() const;
};

template <class T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(Error error)
{
    return tl::unexpected(std::move(error));
}

inline tl::unexpected<Error> fail(ErrorCode code, std::string cause, std::string hint = {})
{
    return fail(Error{code, std::move(cause), std::move(hint)});
}

/// The short word that scripts see, such as "compile-error".
std::string_view statusWord(ErrorCode code);

} // namespace warpglass

/// Returns from the calling function if `result` holds an error.
#define WARPGLASS_TRY(result)                                                                                \
    if (const auto &tried = (result); !tried)                                                                \
    return ::warpglass::fail(tried.error())
