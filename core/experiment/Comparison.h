#pragma once

#include "core/base/Progress.h"
#include "core/experiment/Experiment.h"
#include "core/model/Buffer.h"
#include "core/model/Column.h"

namespace warpglass::experiment {

/// A result held against what was expected of it.
struct Comparison
{
    Buffer actual; ///< Its name is the buffer's.
    Buffer expected;
    Tolerance tolerance;
    std::uint64_t cellCount = 0;
    std::uint64_t wrongCount = 0;
    std::optional<Cell> firstWrong;

    /// One sentence: "c[2][3] is 7, but 8 was expected (5 of 64 values are wrong)."
    std::string message;

    bool passed() const { return wrongCount == 0; }

    /// Looks at one cell, so that a grid can mark those that it shows.
    bool isWrong(std::size_t element, const Column &column) const;
};

/// Fails if the two differ in length, or hold no numbers. They must have the same element type.
Result<> checkComparable(const Buffer &actual, const Buffer &expected);

Result<Comparison> compareBuffers(const Buffer &actual, const Buffer &expected, Tolerance tolerance,
                                  const Progress &progress = {});

} // namespace warpglass::experiment
