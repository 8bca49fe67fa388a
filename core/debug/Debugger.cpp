#include "core/debug/Debugger.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::debug {

Debugger::Debugger(std::unique_ptr<SteppedJob> steppedJob, SourceSymbols symbols, CheckpointLimits limits)
    : m_job(std::move(steppedJob))
    , m_source(m_job->prepared().module.program(), std::move(symbols))
    , m_timeline(*m_job, limits)
    , m_stepper(*m_job, m_timeline, m_source)
{}

Result<std::unique_ptr<Debugger>> Debugger::open(PreparedJob preparedJob, SourceSymbols symbols,
                                                 CheckpointLimits limits)
{
    auto steppedJob = std::make_unique<SteppedJob>(std::move(preparedJob), SteppedJob::Detail::Instructions);
    if (!steppedJob->position().launch) {
        return fail(steppedJob->position().problem.value_or(Error{.cause = "There is no launch to debug."}));
    }
    return std::unique_ptr<Debugger>(new Debugger(std::move(steppedJob), std::move(symbols), limits));
}

Result<DebugView> Debugger::perform(const DebugCommand &command, const std::stop_token &halt)
{
    auto stops = BreakpointSet::of(command, *m_job, m_source, m_block);
    WARPGLASS_TRY(stops);
    WARPGLASS_TRY(check(command.move));
    m_breakpoints = std::move(*stops);
    if (!std::holds_alternative<moves::Stay>(command.move)) {
        m_reason.clear();
        m_caveat.clear();
        m_focus = ViewFocus::RunningLanes;
    }
    m_timeline.setHalt(halt);
    std::visit([this](const auto &move) { make(move); }, command.move);
    if (halt.stop_requested()) {
        m_reason = "Paused.";
        m_caveat.clear();
    }
    if (m_block.launch != m_job->launchNumber() || (halt.stop_requested() && !pickedWarpIsLive())) {
        pickRunningWarp();
    }
    return view(command);
}

Result<> Debugger::check(const Move &move) const
{
    if (const auto *toWrite = std::get_if<moves::ToLastWrite>(&move)) {
        WARPGLASS_TRY(findBuffer(m_job->prepared(), toWrite->element));
    }
    if (const auto *toLine = std::get_if<moves::ToLine>(&move);
        toLine != nullptr && !m_source.lineWithCode(toLine->location)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("There is no device code on or after {}.", toText(toLine->location)));
    }
    const std::size_t launches = m_job->prepared().job.launches.size();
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
    const sim::Block *block = m_job->block(m_block);
    return block != nullptr && block->warps[m_thread / warpSize].live != 0;
}

/// False if there is no hit. The picked thread stays if it is among those that met the condition.
bool Debugger::pick(const std::optional<StopHit> &hit)
{
    if (hit) {
        const bool stays = hit->block == m_block && hit->warp == m_thread / warpSize
                           && (hit->lanes & laneBit(m_thread % warpSize)) != 0;
        m_block = hit->block;
        m_thread = stays ? m_thread : hit->warp * warpSize + firstLane(hit->lanes);
    }
    return hit.has_value();
}

void Debugger::pickRunningWarp()
{
    if (const sim::Block *block = m_job->runningBlock()) {
        const sim::Warp &warp = block->warps[block->currentWarp];
        pick(StopHit{.block = {m_job->launchNumber(), block->number},
                     .warp = warp.index,
                     .lanes = warp.ready.all().back().lanes});
    } else if (m_block.launch != m_job->launchNumber()) {
        m_block = {m_job->launchNumber(), 0};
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
    if (const std::optional<Error> &problem = m_job->position().problem) {
        return problem->message();
    }
    const std::vector<Finding> faults = m_job->outcome().findings;
    return faults.empty() ? "All threads have finished." : "The launch has ended. " + faults.front().message;
}

DebugView Debugger::view(const DebugCommand &command) const
{
    const bool hasEnded = m_job->position().hasEnded;
    DebugView view{.now = m_job->now(),
                   .horizon = m_timeline.horizon(),
                   .horizonIsEnd = m_timeline.horizonIsEnd(),
                   .hasEnded = hasEnded,
                   .reason = hasEnded && m_reason.empty() ? endText() : m_reason,
                   .caveat = m_caveat,
                   .launch = m_job->launchId(),
                   .shape = shape(),
                   .picked = {m_block.number, m_thread},
                   .output = m_job->outcome().output,
                   .checkpointBytes = m_timeline.checkpointBytes()};
    describeBlock(view, *m_job, m_source, m_focus, command);
    const std::vector<analysis::WatchedBuffer> &buffers = m_job->prepared().buffers;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const analysis::WatchedBuffer &place = m_job->placeOf(index);
        const std::uint32_t allocation = analysis::allocationOf(place);
        const WrittenBytes *written = m_job->position().written.ofAllocation(allocation);
        view.buffers.push_back({static_cast<std::uint32_t>(&place - buffers.data()),
                                m_job->memory().revisionOf(allocation),
                                written != nullptr ? std::optional(*written) : std::nullopt});
    }
    if (m_orderOfFindings == m_timeline.orderRevision()) {
        view.findings = m_findings;
    }
    return view;
}

} // namespace warpglass::debug
