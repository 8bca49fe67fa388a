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
    SourcePlace place;     ///< Its line is 0 if it has none in the open source.
    std::string elsewhere; ///< "helpers.cuh:12" if it lies in another file.
    std::optional<BufferCell> cell;
    std::optional<GridThread> thread;
    int otherLine = 0;
    bool isAdvice = false; ///< It belongs beside the counters.

    std::optional<FindingKind> kind; ///< Set if it is a finding or a note of the last run.

    bool operator==(const Problem &) const = default;

    /// The place followed by the message: "Lines 7 and 9: …".
    std::string text() const;

    /// Picks its lines, its thread and its cell.
    void pickIn(Selection &selection) const;
};

/// The finding or the note of the last run that a problem stands for, if it has a line to debug.
const Finding *findingOf(const Problem &problem, const RunController &runs);

/// The compiler's diagnostics and, unless it is out of date, what the last run found. Errors come first.
std::vector<Problem> problemsOf(const Workspace &workspace);

} // namespace warpglass::ui
