#pragma once

#include "core/model/Finding.h"
#include "ui/document/Selection.h"

namespace warpglass::ui {

class RunController;
struct Workspace;

/// Something to tell the user about a place in their work, from the compiler or from a run.
struct Problem
{
    Severity severity = Severity::Error;
    std::string message;
    SourceLocation location;
    int column = 0;
    SourceLocation otherLocation; ///< Unknown unless it differs.
    std::optional<LaunchId> launch;
    std::string launchName; ///< "launch 2, round 3". Empty if the job has no other.
    std::optional<BufferCell> cell;
    std::optional<ThreadCoordinates> thread;

    bool isAdvice = false;    ///< It belongs beside the counters.
    bool isOfProgram = false; ///< Its launch is one of the whole program's.

    std::optional<FindingKind> kind; ///< Set if it is a finding or a note of the last run.

    std::string hint; ///< What a compiler's message means.
    std::optional<SourceFix> fix;

    bool operator==(const Problem &) const = default;

    /// Its line is 0 if it has none in the open source.
    SourcePlace place() const { return {location.lineInSource(), column}; }

    /// The place followed by the message: "Lines 7 and 9: …".
    std::string text() const;

    /// Picks its launch, its lines, its thread and its cell.
    void pickIn(Selection &selection) const;
};

/// The finding or the note of the last run that a problem stands for, if it has a line to debug.
const Finding *findingOf(const Problem &problem, const RunController &runs);

/// The compiler's diagnostics and, unless it is out of date, what the last run found. Errors come first.
std::vector<Problem> problemsOf(const Workspace &workspace);

} // namespace warpglass::ui
