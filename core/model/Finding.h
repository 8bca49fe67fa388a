#pragma once

#include "core/model/SourceLocation.h"
#include "core/model/ThreadId.h"

#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

/// One time that a job makes one of its launches. Both numbers count from 0.
struct LaunchId
{
    std::uint32_t index = 0; ///< In Job::launches, or among all that a program made.
    std::uint64_t round = 0; ///< Of the repeat that holds it, or of the program's line that made it.
    std::uint32_t child =
        0; ///< Counts from 1 the grids that kernels launched in it, as they ran. 0 is its own grid.

    auto operator<=>(const LaunchId &) const = default;
};

enum class FindingKind {
    OutOfBounds,
    Misaligned,
    Race,
    Uninitialized,
    Barrier,
    Assert,
    Deadlock,
    Aliasing,
    WrongMemory, ///< The host's memory where the device's is needed, or the other way round.
    ApiError,
    Fault,

    // These are only ever notes.
    Unwritten,
    DivisionByZero,
    NotANumber,
    Overflow,
    Format,
    DiscardedRead, ///< A race on a value that reaches no result.
    Unchecked,     ///< A check could not be made, or not to the end.
    Sampled,       ///< A check covered only some of a launch's blocks or rounds.
    Leak,
    Uncollected, ///< Results or output that the host never fetched.
    HostTimer,
    NeedlessCopy,

    // And these are advice on speed.
    Uncoalesced,
    BankConflict,
    Divergence,
    Contention,
};

/// Something wrong that a kernel did or, as a note, something worth knowing. A GPU says less than the
/// simulator does, so most parts are optional.
struct Finding
{
    FindingKind kind = FindingKind::Fault;
    SourceLocation location;
    std::optional<ThreadCoordinates> thread;
    SourceLocation otherLocation; ///< Where the other thread was, if two were involved.
    std::optional<ThreadCoordinates> otherThread;
    std::optional<LaunchId> launch; ///< With the first round that had it. Empty for a note on the whole job.
    std::string buffer;             ///< The buffer or variable by name. May be empty.
    std::optional<std::int64_t> index; ///< In elements; negative before the buffer's start.
    std::uint64_t count = 1;           ///< How many threads this finding stands for.
    std::string message;               ///< Whole sentences, without the line number.
    SourceLocation hostLocation;       ///< In a whole program, the launch or the call.
};

/// The word that scripts see, such as "out-of-bounds". Empty for a number that is no kind.
std::string_view kindWord(FindingKind kind);

/// Whether a note is about speed.
bool isAdvice(const Finding &note);

/// Whether two runs of a job report one defect of one launch. Two builds, or two orders of the warps, may
/// name its threads the other way round.
bool isSameDefect(const Finding &one, const Finding &other);

} // namespace warpglass
