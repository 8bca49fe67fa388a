#pragma once

#include "core/sim/run/Flow.h"

/// The handlers of logic on predicates. Operand 0 is the result.
namespace warpglass::sim {

/// Op::mode is XORed on.
inline const Op *copyPredicate(Context &context, const Op &op)
{
    context.setPredicate(op.operands[0], context.predicate(op.operands[1]) ^ op.mode);
    return proceed(context, &op + 1);
}

/// Bit 0 is the result where both operands are set, and bit 1 where just one is.
enum PredicateLogic : std::uint8_t { PredicateAnd = 1, PredicateXor, PredicateOr };

/// Op::mode is a PredicateLogic. With `branches`, it also does the branch on its result that is the next op.
template <bool branches>
const Op *combinePredicates(Context &context, const Op &op)
{
    const LaneMask a = context.predicate(op.operands[1]);
    const LaneMask b = context.predicate(op.operands[2]);
    const LaneMask holds = ((a & b) & -(op.mode & 1)) | ((a ^ b) & -(op.mode >> 1));
    context.setPredicate(op.operands[0], holds);
    const Op *next = &op + 1;
    return branches ? branch(context, *next, holds ^ next->mode) : proceed(context, next);
}

} // namespace warpglass::sim
