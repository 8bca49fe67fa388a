#pragma once

#include "core/experiment/Experiment.h"
#include "core/model/Counters.h"
#include "core/model/Finding.h"

namespace warpglass::tools {

/// How an attempt at a lesson came out.
enum class Verdict {
    Passed,
    Refused, ///< It was not compiled: it cannot be read, or it reaches outside its folder.
    CompileError,
    WrongSignature,
    BadLaunch,
    Finding,
    WrongValue,
    OverBudget,
    Unchecked, ///< The checks could not be made to their end.
    OverLimit, ///< Of time or memory.
    WrongOutput,
    Unfinished,  ///< A program's host code leaves something undone.
    WrongMethod, ///< The answer comes from a library, or from the host.
    Missing,     ///< Nothing was handed in.
};

/// The word that scripts see, such as "wrong-value".
std::string_view verdictWord(Verdict verdict);

/// "Wrong value".
std::string_view verdictTitle(Verdict verdict);

/// The verdict on an attempt, with the first thing that is wrong with it.
struct Assessment
{
    Verdict verdict = Verdict::Passed;
    std::string message;                   ///< Whole sentences, without the line and the case.
    std::optional<std::size_t> failedCase; ///< Empty if nothing ran, or all was well.
    std::string inputs;                    ///< Of that case: "n = 33".
    std::optional<int> line;
    std::optional<Counter> counter; ///< The one whose budget was missed.
    std::string buffer;
    std::optional<Cell> cell; ///< In `buffer`.
    std::string output;       ///< What the kernel printed in that case.
    std::optional<FindingKind> findingKind;

    /// One for each case that is right, and for each such case the share of the budgets that it meets.
    double score = 0;
    std::size_t rightCases = 0;

    bool passed() const { return verdict == Verdict::Passed; }

    /// "With n = 33, line 7: Thread 33 wrote out[33], …".
    std::string text() const;
};

} // namespace warpglass::tools
