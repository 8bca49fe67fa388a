#pragma once

#include "core/model/Dim3.h"

#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

enum class FindingKind {
    OutOfBounds,
    Misaligned,
    Race,
    Uninitialized,
    Barrier,
    Assert,
    Deadlock,
    Aliasing,
    Fault,

    // These are only ever notes.
    Unwritten,
    DivisionByZero,
    NotANumber,
    Overflow,
    Format,
    DiscardedRead, ///< A race on a value that reaches no result.
    Unchecked,     ///< A check could not be made, or not to the end.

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
    std::optional<int> line;      ///< In the user's source, from 1.
    std::optional<int> otherLine; ///< Where the other thread was, if two were involved.
    std::optional<Index3> block;
    std::optional<Index3> thread;
    std::string buffer;                ///< The buffer or variable by name. May be empty.
    std::optional<std::int64_t> index; ///< In elements; negative before the buffer's start.
    std::uint64_t count = 1;           ///< How many threads this finding stands for.
    std::string message;               ///< Whole sentences, without the line number.
};

/// The word that scripts see, such as "out-of-bounds".
std::string_view kindWord(FindingKind kind);

/// Whether a note is about speed.
bool isAdvice(const Finding &note);

/// Whether two runs report one defect. Two builds, or two orders of the warps, may name its parties the
/// other way round.
bool isSameDefect(const Finding &one, const Finding &other);

} // namespace warpglass
