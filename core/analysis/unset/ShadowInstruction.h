#pragma once

#include "core/analysis/unset/UndefinedSources.h"
#include "core/sim/run/Flow.h"

namespace warpglass::analysis {

/// Where an operand lies among a warp's rows: a register, or a part of a parameter. A number has no rows.
struct OperandSlice
{
    std::uint32_t row = 0;
    std::uint8_t rows = 0;
    std::uint8_t firstBit = 0;
    std::uint8_t bits = 0;
    bool isPredicate = false;
    bool isNegated = false;
    bool sharesRow = false; ///< Writing it leaves the row's other bits as they are.
    std::uint64_t number = 0;
};

/// How the undefined bits of an instruction's results follow from those of its operands.
enum class PropagationRule : std::uint8_t {
    Spread, ///< Any of them poisons everything.
    Copy,   ///< Operand by operand, cut or extended.
    Pack,
    Unpack,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Select,
    Permute,
    Insert,
    Extract,
    Product,    ///< Of integers, where a defined zero settles it.
    Halves,     ///< Each half of a pair by itself.
    IntoHalves, ///< Two operands become the upper and the lower half.
    Shuffle,
    Return,
};

/// An instruction of literal code, as the check for unset values sees it. A load only defines its targets
/// here, and gets its undefined bits with its access.
struct ShadowInstruction
{
    PropagationRule rule = PropagationRule::Spread;
    std::optional<OperandSlice> guard;
    std::vector<OperandSlice> addresses;
    std::vector<OperandSlice> sources;
    std::vector<OperandSlice> targets;
    std::optional<UseKind> useOfSources;
    sim::ShuffleDirection direction{};
    unsigned storedBytes = 0;
    bool onlyMoves = false; ///< The compiler may have put it there, at a line that names no variable.
    bool isCollective =
        false; ///< It waits until the lanes have met, and its rule takes the first source of each.
    bool losesDefinedness = false; ///< Its results cannot be traced to its sources.
};

ShadowInstruction shadowInstructionAt(const sim::Kernel &kernel, InstructionSite site);

} // namespace warpglass::analysis
