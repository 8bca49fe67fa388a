#pragma once

#include "core/sim/Kernel.h"
#include "core/sim/run/Block.h"

namespace warpglass::sim {

/// The rows that a call saves on the stack, because the callee or its callees may use them too.
RowSpan savedRows(const Routine &caller, const Routine &callee);

/// What a call adds to a thread's stack: the saved rows, a bit for each one's predicate, and the
/// callee's local variables.
std::uint32_t stackBytes(const Routine &caller, const Routine &callee);

/// One of a thread's unfinished routines.
struct Activation
{
    std::uint32_t pc = 0;
    std::map<std::uint32_t, std::uint32_t> savedWords; ///< By row: those that deeper calls now use.
};

/// Where a lane is, followed by each call that led there.
std::vector<Activation> callStack(const Kernel &kernel, const Block &block, ThreadId thread,
                                  std::uint32_t pc);

/// The innermost of the user's lines in a thread's call stack.
LineId userLine(const Kernel &kernel, const Block &block, ThreadId thread, std::uint32_t pc);

/// The same for a lane of the running warp.
inline LineId lineAt(const Context &context, const Op &op, unsigned lane)
{
    const std::uint32_t pc = context.pcOf(op);
    const LineId line = context.kernel->origins[pc].line;
    return line != LineId::None ? line
                                : userLine(*context.kernel, *context.block, threadOf(context, lane), pc);
}

/// The call that a return address belongs to. A kernel can overwrite its stack, so there may be none.
const CallSite *callBefore(const Kernel &kernel, std::uint32_t returnPc, std::uint32_t callee);

/// The handlers of `call` and of `ret` in a function. Op::table is the call site, or the routine.
const Op *callRoutine(Context &context, const Op &op);
const Op *returnFromRoutine(Context &context, const Op &op);

} // namespace warpglass::sim
