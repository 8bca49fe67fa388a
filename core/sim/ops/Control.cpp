// Branches, calls and the end of a thread.

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

const Op *branchByTable(Context &context, const Op &op)
{
    const std::vector<std::uint32_t> &targets = context.kernel->jumpTables[op.table];
    if (const LaneMask alike = lanesLikeFirst(context.row(op.operands[0]), context.active);
        alike != context.active) {
        announceDivergence(context, op, alike);
    }
    for (const unsigned lane : LanesOf(context.active)) {
        const std::uint32_t entry = context.row(op.operands[0])[lane];
        if (entry >= targets.size()) {
            failLanes(context, op, laneBit(lane), {.action = "jumped past the end of a jump table."});
        } else if (context.active != laneBit(lane)) {
            divert(context, laneBit(lane), context.code + targets[entry]);
        } else {
            spend(context, warpSize);
            return context.code + targets[entry];
        }
    }
    return &op;
}

const Op *trap(Context &context, const Op &op)
{
    const bool lacksGrid =
        !context.launch->call().cooperative
        && findBy(context.kernel->fixedRows, FixedRow::Source::GridWorkspace, &FixedRow::source);
    failLaunch(context, op, context.active,
               {.action = "ran into a trap.",
                .hint = lacksGrid ? "Synchronising the grid needs a cooperative launch."
                                  : "Besides `__trap()`, the compiler puts one where code cannot be right, "
                                    "such as at a write through a null pointer or to constant memory."});
    return &op;
}

bool decodeBranch(Decoder &decoder)
{
    RoutineBuilder &routine = decoder.routine();
    const ptx::Operand &label = decoder.operand(0);
    if (label.kind != Kind::Label || !decoder.isUsedUp()) {
        return false;
    }
    if (decoder.instruction().guard) {
        const auto [predicate, flip] = decoder.guard();
        routine.emitBranch({branchIf, {predicate}, flip}, label.index);
    } else {
        routine.emitJump(label.index);
    }
    return true;
}

bool decodeJumpTable(Decoder &decoder)
{
    RoutineBuilder &routine = decoder.routine();
    const Slot entry = decoder.source(0, DataType::U32);
    const ptx::Operand &table = decoder.operand(1);
    return decoder.take("idx") && table.kind == Kind::Label && decoder.isUsedUp()
           && decoder.emit({.run = branchByTable,
                            .operands = {entry},
                            .table = routine.addJumpTable(routine.function.labels[table.index].targets)});
}

bool decodeUndefinedCall(Decoder &decoder, const ptx::Function &callee, const CallSite &site)
{
    // Each gets the rows of a dim3, so that no declaration can make a builtin reach past its parameters.
    constexpr unsigned paddedRows = 3;
    const auto padded = [&](RowSpan rows) {
        const Slot copy = decoder.scratch(paddedRows);
        for (unsigned row = 0; row < paddedRows; ++row) {
            decoder.emitRowCopy(rowAfter(copy, row),
                                row < rows.count ? rowAfter(rows.first, row) : Slot::Zero);
        }
        return copy;
    };
    const std::vector<Slot> arguments = mapped(site.arguments, padded);
    const Slot result = decoder.scratch(2);
    if (!decodeBuiltinCall(decoder, callee.name, result, arguments)
        && !decodeDeviceRuntimeCall(decoder, callee.name, result, arguments)) {
        const std::string missing = callee.name.starts_with("_Z") ? "" : missingFeature(callee.name);
        throw Unsupported{"a call of " + quotedText(ptx::plainName(callee.name)),
                          missing.empty() ? "this module does not define it" : missing};
    }
    return decoder.emitRowCopy(site.result.first, result, std::min(site.result.count, 2U));
}

bool decodeCall(Decoder &decoder)
{
    RoutineBuilder &routine = decoder.routine();
    const auto parts = callPartsOf(decoder.instruction());
    for (std::size_t index = 0; index < decoder.operandCount(); ++index) {
        decoder.operand(index);
    }
    if (!parts || parts->results.size() > 1 || !decoder.isUsedUp()) {
        return false;
    }
    CallSite site{.caller = routine.index, .callees = routine.builder.routinesCalledBy(*parts)};
    for (const std::uint32_t argument : parts->arguments) {
        site.arguments.push_back(routine.parameterRows(argument));
    }
    if (!parts->results.empty()) {
        site.result = routine.parameterRows(parts->results[0]);
    }
    if (parts->target->kind == Kind::Function && site.callees.empty()) {
        const ptx::Function &callee = routine.builder.program().functions[parts->target->index];
        return !callee.defined && decodeUndefinedCall(decoder, callee, site);
    }
    std::vector<CallSite> &sites = routine.builder.kernel.callSites;
    sites.push_back(std::move(site));
    return decoder.emit({.run = callRoutine,
                         .operands = {decoder.source(*parts->target, DataType::U64)},
                         .table = static_cast<std::uint32_t>(sites.size() - 1)});
}

} // namespace

bool decodeControl(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    decoder.take("uni");
    if (opcode == "ret" && !decoder.routine().function.isKernel) {
        return decoder.emit({.run = returnFromRoutine, .table = decoder.routine().index});
    }
    return (opcode == "bra" && decodeBranch(decoder)) || (opcode == "brx" && decodeJumpTable(decoder))
           || (opcode == "call" && decodeCall(decoder))
           || ((opcode == "ret" || opcode == "exit") && decoder.emit({finishLanes}))
           || ((opcode == "trap" || opcode == "brkpt") && decoder.emit({trap}));
}

} // namespace warpglass::sim
