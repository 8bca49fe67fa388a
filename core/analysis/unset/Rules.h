#pragma once

#include "core/analysis/unset/ShadowInstruction.h"

namespace warpglass::analysis {

/// One lane's operand.
struct LaneOperand
{
    std::uint64_t value = 0;
    UndefinedBits undefined;
};

/// The undefined bits of one of an instruction's targets, which may have bits beyond the target's size.
///
/// Bits are followed one by one through the instructions that move structs and bit-fields, where padding
/// travels along with values.
UndefinedBits undefinedAfter(const ShadowInstruction &step, std::span<const LaneOperand> inputs,
                             std::size_t target);

} // namespace warpglass::analysis
