#include "core/sim/run/CallStack.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/sim/memory/Address.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/GpuStack.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::sim {
namespace {

/// Frames overlap in recursion, so values on their way from one to the other are held here.
std::vector<Row> &parcel()
{
    thread_local std::vector<Row> rows;
    rows.clear();
    return rows;
}

void pack(const Context &context, RowSpan span, std::vector<Row> &rows)
{
    const Row *first = &context.row(span.first);
    rows.insert(rows.end(), first, first + span.count);
}

void unpack(const Context &context, const std::vector<Row> &rows, Slot first, LaneMask lanes)
{
    for (unsigned row = 0; row < rows.size(); ++row) {
        copyLanes(rows[row], context.row(rowAfter(first, row)), lanes);
    }
}

/// Returns the slot after the last that it wrote.
Slot copyRows(const Context &context, RowSpan from, Slot to, LaneMask lanes)
{
    for (unsigned row = 0; row < from.count; ++row) {
        copyLanes(context.row(rowAfter(from.first, row)), context.row(rowAfter(to, row)), lanes);
    }
    return rowAfter(to, from.count);
}

/// The predicates of up to 32 slots go on the stack as the bits of one word for each lane.
void savePredicates(const Context &context, RowSpan slots, Row &words, LaneMask lanes)
{
    Row bits{};
    for (unsigned bit = 0; bit < slots.count; ++bit) {
        for (const unsigned lane : LanesOf(context.predicate(rowAfter(slots.first, bit)) & lanes)) {
            bits[lane] |= 1U << bit;
        }
    }
    copyLanes(bits, words, lanes);
}

void restorePredicates(const Context &context, RowSpan slots, const Row &words, LaneMask lanes)
{
    std::array<LaneMask, warpSize> predicates{};
    for (const unsigned lane : LanesOf(lanes)) {
        for (const unsigned bit : LanesOf(words[lane])) {
            predicates[bit] |= laneBit(lane);
        }
    }
    for (unsigned bit = 0; bit < slots.count; ++bit) {
        LaneMask &predicate = context.predicate(rowAfter(slots.first, bit));
        predicate = (predicate & ~lanes) | predicates[bit];
    }
}

RowSpan predicatesInWord(RowSpan saved, unsigned word)
{
    return {rowAfter(saved.first, word * warpSize), std::min(warpSize, saved.count - word * warpSize)};
}

/// Endless recursion in all threads of a large block must not take the host's memory.
std::uint32_t stackLimit(const Context &context, const Routine &caller, const Routine &callee)
{
    if (savedRows(caller, callee).count == 0) {
        return limits::stackBytes;
    }
    const std::uint32_t share = limits::recursionBytesPerBlock / (context.block->warps.size() * warpSize);
    // The simulator saves more registers in a call than a GPU does, and far more in unoptimised code.
    constexpr std::uint32_t mostFrameRatio = 16;
    const std::uint32_t allowed = std::max(share, mostFrameRatio * context.kernel->gpuStackBytes);
    return std::min(limits::stackBytes, context.kernel->routines.back().localBytes + allowed);
}

/// Ends the launch, because the simulator's own stack has no room for a call.
void endAtStackLimit(Context &context, const Op &call, const Routine &callee, LaneMask lanes)
{
    const Kernel &kernel = *context.kernel;
    const Routine &caller = kernel.routines[kernel.callSites[call.table].caller];
    const std::string limit = bytesText(stackLimit(context, caller, callee));
    if ((context.warp->gpuStack.overflowed & lanes) != 0) {
        context.launch->end();
    } else if (callee.gpuFrameBytes != 0) {
        context.launch->refuse(
            {ErrorCode::Unsupported,
             fmt::format("The calls nest too deep for the simulator's {} of stack.", limit),
             "Does the recursion ever end? If so, run this kernel on a GPU."});
    } else {
        failLaunch(context, call, lanes,
                   {.action = fmt::format("used up its {} of stack.", limit),
                    .hint = "Does the recursion ever end?"});
        return;
    }
    retire(context, call, lanes);
    pause(context, YieldReason::LaunchEnded);
}

/// The lanes' stacks have the same height. False if they would grow too high.
bool push(Context &context, const Routine &caller, const Routine &callee, LaneMask lanes)
{
    Warp &warp = *context.warp;
    const std::uint32_t top = warp.stackTop[firstLane(lanes)];
    const std::uint64_t newTop = std::uint64_t{top} + stackBytes(caller, callee);
    if (newTop > stackLimit(context, caller, callee)) {
        return false;
    }
    if (warp.stack.size() < newTop / 4) {
        warp.stack.resize(newTop / 4);
    }
    const RowSpan saved = savedRows(caller, callee);
    for (unsigned row = 0; row < saved.count; ++row) {
        copyLanes(context.row(rowAfter(saved.first, row)), warp.stack[top / 4 + row], lanes);
    }
    for (unsigned word = 0; word < predicateRowsFor(saved.count); ++word) {
        savePredicates(context, predicatesInWord(saved, word), warp.stack[top / 4 + saved.count + word],
                       lanes);
    }
    fillLanes(warp.stackTop, newTop, newTop != top ? lanes : 0);
    return true;
}

void pop(Context &context, const Routine &caller, const Routine &callee, LaneMask lanes)
{
    Warp &warp = *context.warp;
    const std::uint32_t bytes = stackBytes(caller, callee);
    const std::uint32_t top = warp.stackTop[firstLane(lanes)] - bytes;
    const RowSpan saved = savedRows(caller, callee);
    for (unsigned row = 0; row < saved.count; ++row) {
        copyLanes(warp.stack[top / 4 + row], context.row(rowAfter(saved.first, row)), lanes);
    }
    for (unsigned word = 0; word < predicateRowsFor(saved.count); ++word) {
        restorePredicates(context, predicatesInWord(saved, word), warp.stack[top / 4 + saved.count + word],
                          lanes);
    }
    fillLanes(warp.stackTop, top, bytes != 0 ? lanes : 0);
}

void passArguments(const Context &context, const CallSite &site, const Routine &callee, LaneMask lanes)
{
    Slot parameter = rowAfter(callee.frame.first, 1 + callee.resultRows);
    if (savedRows(context.kernel->routines[site.caller], callee).count == 0) {
        for (const RowSpan &argument : site.arguments) {
            parameter = copyRows(context, argument, parameter, lanes);
        }
        return;
    }
    std::vector<Row> &rows = parcel();
    for (const RowSpan &argument : site.arguments) {
        pack(context, argument, rows);
    }
    unpack(context, rows, parameter, lanes);
}

/// Pops the callee's frame, and hands over its result.
void leave(Context &context, const CallSite &site, const Routine &callee, LaneMask lanes)
{
    const Routine &caller = context.kernel->routines[site.caller];
    const RowSpan result{rowAfter(callee.frame.first), site.result.count};
    if (savedRows(caller, callee).count == 0) {
        copyRows(context, result, site.result.first, lanes);
        pop(context, caller, callee, lanes);
        return;
    }
    std::vector<Row> &rows = parcel();
    pack(context, result, rows);
    pop(context, caller, callee, lanes);
    unpack(context, rows, site.result.first, lanes);
}

const Routine *calleeAt(const Kernel &kernel, const CallSite &site, std::uint64_t pointer)
{
    const auto callee = std::ranges::find(site.callees, pointer, [&](std::uint32_t routine) {
        return address::ofFunction(kernel.routines[routine].function);
    });
    return callee == site.callees.end() ? nullptr : &kernel.routines[*callee];
}

/// Goes down one thread's calls without changing them.
class Unwinder
{
public:
    Unwinder(const Kernel &kernel, const Block &block, ThreadId thread)
        : m_kernel(kernel)
        , m_block(block)
        , m_warp(block.warps[thread.warp()])
        , m_lane(thread.lane())
        , m_top(m_warp.stackTop[m_lane])
    {}

    /// Leaves the innermost remaining routine, in which `pc` lies, and returns the pc of its call.
    std::optional<std::uint32_t> callLeadingTo(std::uint32_t pc)
    {
        const std::uint32_t routine = m_kernel.origins[pc].routine;
        const Routine &callee = m_kernel.routines[routine];
        const std::uint32_t returnPc = wordAt(rowNumber(callee.frame.first));
        const CallSite *site = callBefore(m_kernel, returnPc, routine);
        if (!site || m_top < stackBytes(m_kernel.routines[site->caller], callee)) {
            return std::nullopt;
        }
        m_top -= stackBytes(m_kernel.routines[site->caller], callee);
        const RowSpan saved = savedRows(m_kernel.routines[site->caller], callee);
        for (unsigned row = 0; row < saved.count; ++row) {
            m_restored[rowNumber(saved.first) + row] = m_warp.stack[m_top / 4 + row][m_lane];
        }
        return returnPc - 1;
    }

    const std::map<std::uint32_t, std::uint32_t> &restored() const { return m_restored; }

private:
    std::uint32_t wordAt(std::uint32_t row) const
    {
        return valueOr(m_restored, row, m_block.registers[m_warp.firstRow + row][m_lane]);
    }

    const Kernel &m_kernel;
    const Block &m_block;
    const Warp &m_warp;
    unsigned m_lane;
    std::uint32_t m_top;
    std::map<std::uint32_t, std::uint32_t> m_restored; ///< The rows that recursive calls had saved.
};

} // namespace

RowSpan savedRows(const Routine &caller, const Routine &callee)
{
    const std::uint32_t end = rowNumber(caller.frame.first) + caller.frame.count;
    return {callee.frame.first, end - std::min(end, rowNumber(callee.frame.first))};
}

std::uint32_t stackBytes(const Routine &caller, const Routine &callee)
{
    const std::uint32_t rows = savedRows(caller, callee).count;
    const std::uint32_t saved = (rows + predicateRowsFor(rows)) * 4;
    return roundUpTo(saved, address::localUnit) + callee.localBytes;
}

const CallSite *callBefore(const Kernel &kernel, std::uint32_t returnPc, std::uint32_t callee)
{
    if (returnPc == 0 || returnPc >= kernel.ops.size() || kernel.ops[returnPc - 1].run != callRoutine) {
        return nullptr;
    }
    const CallSite &site = kernel.callSites[kernel.ops[returnPc - 1].table];
    return std::ranges::find(site.callees, callee) != site.callees.end() ? &site : nullptr;
}

/// The function pointer is in operands[0], for direct calls too.
const Op *callRoutine(Context &context, const Op &op)
{
    const Kernel &kernel = *context.kernel;
    const CallSite &site = kernel.callSites[op.table];
    while (context.active != 0) {
        LaneMask lanes = lanesLikeFirst(context.row(op.operands[0]), context.active);
        lanes = lanesLikeFirst(context.row(rowAfter(op.operands[0])), lanes);
        lanes = lanesLikeFirst(context.warp->stackTop, lanes);
        const Routine *callee =
            calleeAt(kernel, site, context.get<std::uint64_t>(op.operands[0], firstLane(lanes)));
        if (!callee) {
            failLanes(context, op, lanes,
                      {.action = "called through a pointer that leads to no function of this type.",
                       .hint = "Was the pointer set, or the object constructed, on the device?"});
            continue;
        }
        pushGpuFrame(context, op, *callee, lanes);
        if (!push(context, kernel.routines[site.caller], *callee, lanes)) {
            endAtStackLimit(context, op, *callee, lanes);
            break;
        }
        passArguments(context, site, *callee, lanes);
        fillLanes(context.row(callee->frame.first), context.pcOf(op) + 1, lanes);
        spend(context, static_cast<std::int32_t>(std::min<std::uint32_t>(callee->opCount, fullSlice)));
        if (lanes == context.active) {
            return context.code + callee->entry;
        }
        divert(context, lanes, context.code + callee->entry);
    }
    return &op + 1;
}

const Op *returnFromRoutine(Context &context, const Op &op)
{
    const Kernel &kernel = *context.kernel;
    const Routine &callee = kernel.routines[op.table];
    while (true) {
        const Row &returnPcs = context.row(callee.frame.first);
        const LaneMask lanes =
            lanesLikeFirst(context.warp->stackTop, lanesLikeFirst(returnPcs, context.active));
        const std::uint32_t pc = returnPcs[firstLane(lanes)];
        const CallSite *site = callBefore(kernel, pc, op.table);
        if (!site
            || context.warp->stackTop[firstLane(lanes)] < stackBytes(kernel.routines[site->caller], callee)) {
            failLaunch(context, op, lanes,
                       {.action = "overwrote its own call stack.",
                        .hint = "Is a pointer to a local variable used after its function returned?"});
            return &op;
        }
        leave(context, *site, callee, lanes);
        popGpuFrame(context, callee, lanes);
        if (lanes == context.active) {
            return context.code + pc;
        }
        divert(context, lanes, context.code + pc);
    }
}

std::vector<Activation> callStack(const Kernel &kernel, const Block &block, ThreadId thread, std::uint32_t pc)
{
    std::vector<Activation> stack{{pc}};
    Unwinder unwinder(kernel, block, thread);
    while (const auto call = unwinder.callLeadingTo(stack.back().pc)) {
        stack.push_back({*call, unwinder.restored()});
    }
    return stack;
}

LineId userLine(const Kernel &kernel, const Block &block, ThreadId thread, std::uint32_t pc)
{
    Unwinder unwinder(kernel, block, thread);
    for (std::optional place = pc; place; place = unwinder.callLeadingTo(*place)) {
        if (kernel.origins[*place].line != LineId::None) {
            return kernel.origins[*place].line;
        }
    }
    return LineId::None;
}

} // namespace warpglass::sim
