#pragma once

#include "core/data/Cell.h"
#include "core/model/Compilation.h"
#include "core/model/Launch.h"

#include <map>

namespace warpglass::experiment {

/// Values as their user wrote them, by name: "2.5", "2 * n", "[1, 2]", "{x=1, y=2}", "iota(n)",
/// "zeros(height, width)", "random(n, seed=7)", "fill(n, sin(i / 10))", "@data.npy", and for a pointer also
/// "null", or a buffer's name with an optional offset, "in + 4". docs/values.md has the whole grammar.
///
/// They stay text, and take their types from the signature each time that they are bound. That is how they
/// survive an edit to the kernel.
using ValueTexts = std::map<std::string, std::string>;

/// What a buffer's fill and the signature leave open. Either text may be empty.
struct BufferFormat
{
    std::string type;  ///< The elements behind a `void *`: one of elementTypeNames().
    std::string shape; ///< Up to three formulas, outermost first: "height, width".

    bool operator==(const BufferFormat &) const = default;
};

/// A kernel and its `<<<grid, block, shared>>>(arguments)`. Formulas may name the scalar arguments, the
/// experiment's scalars, `blockDim.x`, `gridDim.x` and the like. An empty text is one that was not given.
struct Launch
{
    std::string kernel;   ///< Empty means the only one.
    std::string grid;     ///< Up to three formulas, x first: "ceil(n / blockDim.x)". Empty means 1.
    std::string block;    ///< "256" or "16, 16". Empty means 1.
    std::string shared;   ///< A formula for the bytes of dynamic shared memory. Empty means 0.
    ValueTexts arguments; ///< By parameter. A pointer given as a fill makes a buffer named after it.

    std::string repeat;         ///< A formula for the number of rounds. Empty means 1.
    std::size_t repeatLast = 1; ///< How many launches, ending with this one, make a round.

    /// Buffers that exchange their names after every round, the last one too.
    std::vector<std::pair<std::string, std::string>> swaps;

    bool operator==(const Launch &) const = default;
};

/// A value passes if |value - expected| <= absolute + relative * |expected|. A NaN matches only a NaN.
struct Tolerance
{
    double absolute = 0;
    double relative = 0;

    bool operator==(const Tolerance &) const = default;
};

/// What a buffer or variable should hold at the end. Exactly one of `values` and `reference` is set.
struct Expectation
{
    std::string values; ///< A list, a fill or a file.

    /// A kernel of the same source that computes the right result from the same inputs. What it leaves
    /// empty, of dimensions and arguments, it takes from the experiment's last launch.
    std::optional<Launch> reference;

    Tolerance tolerance;

    bool operator==(const Expectation &) const = default;
};

/// Everything that decides a result, as plain data. The window edits one; the command line builds one.
struct Experiment
{
    SourceFile source;
    CompileOptions options;
    ValueTexts scalars; ///< For all formulas. A parameter with no argument takes the scalar of its own name.
    ValueTexts buffers; ///< Fills by name. A pointer with no argument takes the buffer of its own name.
    ValueTexts symbols; ///< For `__constant__` and `__device__` variables.
    std::map<std::string, BufferFormat> formats;     ///< By buffer.
    std::map<std::string, CellEdits> edits;          ///< By buffer or variable.
    std::vector<Launch> launches;                    ///< Run in order.
    std::map<std::string, Expectation> expectations; ///< By buffer or variable.
    std::string dataFolder; ///< Where a relative @FILE lies. Empty means the current folder.

    /// Gaps are filled as the window fills them, wherever it is run: see Defaults::Working.
    bool usesDefaults = false;

    std::vector<SourceFile> unsavedHeaders; ///< As in CompileRequest. No file holds them.

    bool operator==(const Experiment &) const = default;
};

/// Formulas that give these dimensions: "256" or "16, 16".
inline std::string dimensionsText(Dim3 extent)
{
    return toText(extent, ", ");
}

} // namespace warpglass::experiment
