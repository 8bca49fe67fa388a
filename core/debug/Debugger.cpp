#include "core/debug/Debugger.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::debug {

Debugger::Debugger(std::unique_ptr<SteppedJob> machine, SourceSymbols symbols, CheckpointLimits limits)
    : m_machine(std::move(machine))
    , m_source(m_machine->stage().module.program(), std::move(symbols))
    , m_timeline(*m_machine, limits)
    , m_stepper(*m_machine, m_timeline, m_source)
{}

Result<std::unique_ptr<Debugger>> Debugger::open(PreparedJob stage, SourceSymbols symbols,
                                                 CheckpointLimits limits)
{
    auto machine = std::make_unique<SteppedJob>(std::move(stage), SteppedJob::Detail::Instructions);
    if (!machine->position().launch) {
        return fail(machine->position().problem.value_or(Error{.cause = "There is no launch to debug."}));
    }
    return std::unique_ptr<Debugger>(new Debugger(std::move(machine), std::move(symbols), limits));
}

Result<DebugView> Debugger::perform(const DebugCommand &command, const std::stop_token &halt)
{
    auto stops = BreakpointSet::of(command, *m_machine, m_source, m_block);
    WARPGLASS_TRY(stops);
    WARPGLASS_TRY(check(command.move));
    m_stops = std::move(*stops);
    if (!std::holds_alternative<moves::Stay>(command.move)) {
        m_reason.clear();
        m_caveat.clear();
        m_leader = ViewFocus::RunningLanes;
    }
    m_timeline.setHalt(halt);
    std::visit([this](const auto &move) { make(move); }, command.move);
    if (halt.stop_requested()) {
        m_reason = "Paused.";
        m_caveat.clear();
    }
    if (m_block.launch != m_machine->launchNumber() || (halt.stop_requested() && !pickedWarpIsLive())) {
        pickRunningWarp();
    }
    return view(command);
}

Result<> Debugger::check(const Move &move) const
{
    if (const auto *toWrite = std::get_if<moves::ToLastWrite>(&move)) {
        WARPGLASS_TRY(findBuffer(m_machine->stage(), toWrite->element));
    }
    if (const auto *toLine = std::get_if<moves::ToLine>(&move);
        toLine != nullptr && !m_source.lineWithCode(toLine->location)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There is no device code on or after {}.", toText(toLine->location)));
    }
    const std::size_t launches = m_machine->stage().job.launches.size();
    if (const auto *begin = std::get_if<moves::Begin>(&move); begin != nullptr && begin->launch >= launches) {
        return fail(ErrorCode::BadArgument, fmt::format("There is no launch {}.", begin->launch + 1));
    }
    const auto *toThread = std::get_if<moves::ToThread>(&move);
    if (toThread != nullptr
        && (toThread->thread.block >= shape().grid.volume()
            || toThread->thread.thread >= shape().block.volume())) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("This launch has {} of {}.", countText(shape().grid.volume(), "block"),
                                countText(shape().block.volume(), "thread")));
    }
    return {};
}

bool Debugger::pickedWarpIsLive() const
{
    const sim::Block *block = m_machine->block(m_block);
    return block != nullptr && block->warps[m_thread / warpSize].live != 0;
}

/// The picked thread stays if it is among those that met the condition.
void Debugger::pick(const StopHit &hit)
{
    const bool stays = hit.block == m_block && hit.warp == m_thread / warpSize
                       && (hit.lanes & laneBit(m_thread % warpSize)) != 0;
    m_block = hit.block;
    m_thread = stays ? m_thread : hit.warp * warpSize + firstLane(hit.lanes);
}

void Debugger::pickRunningWarp()
{
    if (const sim::Block *block = m_machine->runningBlock()) {
        const sim::Warp &warp = block->warps[block->currentWarp];
        pick({.block = {m_machine->launchNumber(), block->number},
              .warp = warp.index,
              .lanes = warp.ready.all().back().lanes});
    } else if (m_block.launch != m_machine->launchNumber()) {
        m_block = {m_machine->launchNumber(), 0};
        m_thread = 0;
    }
}

/// "Thread 4 of block 3"
std::string Debugger::pickedText() const
{
    return capitalised(toText(coordinatesOf({m_block.number, m_thread}, shape())));
}

std::string Debugger::endText() const
{
    if (const std::optional<Error> &problem = m_machine->position().problem) {
        return problem->message();
    }
    const std::vector<Finding> faults = m_machine->outcome().findings;
    return faults.empty() ? "All threads have finished." : "The launch has ended. " + faults.front().message;
}

DebugView Debugger::view(const DebugCommand &command) const
{
    const bool hasEnded = m_machine->position().hasEnded;
    DebugView view{.now = m_machine->now(),
                   .horizon = m_timeline.horizon(),
                   .horizonIsEnd = m_timeline.horizonIsEnd(),
                   .hasEnded = hasEnded,
                   .reason = hasEnded && m_reason.empty() ? endText() : m_reason,
                   .caveat = m_caveat,
                   .launch = m_machine->launchId(),
                   .shape = shape(),
                   .picked = {m_block.number, m_thread},
                   .output = m_machine->outcome().output,
                   .checkpointBytes = m_timeline.checkpointBytes()};
    describeBlock(view, *m_machine, m_source, m_leader, command);
    const std::vector<analysis::WatchedBuffer> &buffers = m_machine->stage().buffers;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const analysis::WatchedBuffer &place = m_machine->placeOf(index);
        view.buffers.push_back({static_cast<std::uint32_t>(&place - buffers.data()),
                                m_machine->memory().revisionOf(analysis::allocationOf(place))});
    }
    if (m_surveyedOrder == m_timeline.orderRevision()) {
        view.findings = m_findings;
    }
    return view;
}

} // namespace warpglass::debug
