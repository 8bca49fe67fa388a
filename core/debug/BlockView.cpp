#include "core/debug/BlockView.h"

#include "core/base/Multiples.h"
#include "core/debug/Variables.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

/// Null, unless the source declares a variable of that name and size in one of the kernel's functions.
const Type *declaredType(const SourceMap &source, const sim::Kernel &kernel,
                         const sim::SharedVariable &variable)
{
    const auto isInKernel = [&](const std::string &function) {
        return function.empty() || std::ranges::any_of(kernel.routines, [&](const sim::Routine &routine) {
                   return kernel.program->functions[routine.function].name == function;
               });
    };
    const std::vector<SharedSymbol> &symbols = source.symbols().shared;
    const auto found = std::ranges::find_if(symbols, [&](const SharedSymbol &symbol) {
        return symbol.name == variable.name && symbol.type.size == variable.bytes
               && isInKernel(symbol.function);
    });
    return found != symbols.end() ? &found->type : nullptr;
}

LaneView viewOf(const Context &context, const LanePositions &lanes, unsigned lane)
{
    const LanePosition &position = lanes[lane];
    if (!position.isInFlight()) {
        return {position.state};
    }
    const LineId line = sim::userLine(*context.kernel, *context.block, threadOf(context, lane), position.pc);
    return {position.state, context.kernel->program->locationOf(line)};
}

void describeAbsentBlock(DebugView &view, bool hasFinished)
{
    const std::uint64_t threads = view.shape.block.volume();
    const LaneState state = hasFinished ? LaneState::Finished : LaneState::Absent;
    view.warps.assign(divideRoundingUp(threads, warpSize), {state});
    view.lanes.assign(
        std::min<std::uint64_t>(warpSize, threads - std::uint64_t{view.picked.warp()} * warpSize), {state});
    view.lanes.resize(warpSize);
}

void describeWarp(DebugView &view, const Context &context, const WrittenMemory &written,
                  const SourceMap &source, ViewFocus focus, const DebugCommand &command)
{
    const LanePositions lanes = positionsOf(context);
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        view.lanes.push_back(viewOf(context, lanes, lane));
    }
    if (focus == ViewFocus::RunningLanes || !lanes[view.leadingLane].isInFlight()) {
        view.leadingLane = leadingLane(lanes, view.leadingLane);
    }
    const LanePosition &leading = lanes[view.leadingLane];
    if (!leading.isInFlight()) {
        return;
    }
    view.ptxLine = analysis::instructionAt(*context.kernel, leading.pc).ptxLine;
    for (const SourceFrame &frame : source.framesOf(context, view.leadingLane, leading.pc)) {
        view.frames.push_back({frame.name(), frame.location});
    }
    if (!view.frames.empty()) {
        view.frame = std::min<std::uint32_t>(command.frame, view.frames.size() - 1);
        view.location = view.frames[view.frame].location;
        view.variables =
            variablesOf(source, context, written, lanes, view.leadingLane, view.frame, command.expanded);
    }
}

} // namespace

std::vector<SharedArray> sharedArraysOf(const SourceMap &source, const sim::LaunchState &launch)
{
    const sim::Kernel &kernel = launch.kernel();
    std::vector<SharedArray> arrays;
    for (std::uint32_t number = 0; number < kernel.sharedVariables.size(); ++number) {
        const sim::SharedVariable &variable = kernel.sharedVariables[number];
        const bool isDynamic = number + 1 == kernel.sharedVariables.size();
        const Type *declared = declaredType(source, kernel, variable);
        SharedArray array{{variable.name, declared != nullptr ? *declared : Type::of(ScalarKind::UInt8)},
                          variable.offset,
                          isDynamic ? launch.call().shape.sharedBytes : variable.bytes,
                          sim::address::genericOfShared(sim::address::ofShared(number, variable.offset)),
                          declared};
        for (Type &type = array.view.element; type.kind == TypeKind::Array; type = Type(type.element())) {
            array.view.shape.push_back(type.length);
        }
        if (isDynamic || array.view.shape.size() < 2) {
            array.view.shape.clear();
        }
        array.bytes -= array.bytes % std::max<std::size_t>(array.view.element.size, 1);
        if (array.bytes != 0 && variable.offset >= kernel.reservedSharedBytes) {
            arrays.push_back(std::move(array));
        }
    }
    return arrays;
}

void describeBlock(DebugView &view, const SteppedJob &steppedJob, const SourceMap &source, ViewFocus focus,
                   const DebugCommand &command)
{
    const BlockId id{steppedJob.launchNumber(), view.picked.block};
    const sim::Block *block = steppedJob.block(id);
    view.leadingLane = view.picked.lane();
    if (block == nullptr) {
        describeAbsentBlock(view, steppedJob.hasStarted(id));
        return;
    }
    for (const sim::Warp &warp : block->warps) {
        const Context own = steppedJob.contextOf(*block, warp.index);
        const LanePositions lanes = positionsOf(own);
        view.warps.push_back(viewOf(own, lanes, leadingLane(lanes, 0)));
    }
    const Context context = steppedJob.contextOf(*block, view.picked.warp());
    const WrittenMemory &written = steppedJob.position().written;
    describeWarp(view, context, written, source, focus, command);
    for (SharedArray &array : sharedArraysOf(source, *steppedJob.position().launch)) {
        const auto bytes = std::as_bytes(std::span(block->shared)).subspan(array.offset, array.bytes);
        array.view.bytes.assign(bytes.begin(), bytes.end());
        for (std::uint32_t byte = 0; byte < array.bytes; ++byte) {
            array.view.written.add(byte, written.isUnset(context, 0, array.address + byte, 1) ? 0 : 1);
        }
        view.shared.push_back(std::move(array.view));
    }
}

} // namespace warpglass::debug
