#include "core/debug/BreakpointSet.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/debug/BlockView.h"

namespace warpglass::debug {

BreakpointSet::BreakpointSet(const SteppedJob &steppedJob, const SourceMap &source, BlockId picked)
    : m_job(steppedJob)
    , m_source(source)
    , m_picked(picked)
    , m_stopCondition{
          .beforeInstruction = [this](const Context &context,
                                      const Op &op) { return lanesAtBreakpoint(context, op); },
          .onAccess = [this](const Context &context, const Op &,
                             const MemoryAccess &access) { return lanesAtWatchpoint(context, access); }}
{}

Result<std::unique_ptr<BreakpointSet>> BreakpointSet::of(const DebugCommand &command,
                                                         const SteppedJob &steppedJob,
                                                         const SourceMap &source, BlockId picked)
{
    std::unique_ptr<BreakpointSet> stops(new BreakpointSet(steppedJob, source, picked));
    for (const Breakpoint &breakpoint : command.breakpoints) {
        Result<Condition> condition = Condition::parse(breakpoint.condition, source.symbols());
        if (!condition) {
            return fail(located(capitalised(toText(breakpoint.location)), condition.error()));
        }
        if (const std::optional<LineId> line = source.lineWithCode(breakpoint.location)) {
            stops->m_conditions.emplace(*line, std::move(*condition));
        }
    }
    for (const NamedElement &element : command.watchpoints) {
        stops->addWatch(element);
    }
    return stops;
}

/// One that names nothing may be left from another kernel, and is passed over.
void BreakpointSet::addWatch(const NamedElement &element)
{
    if (const Result<std::size_t> buffer = findBuffer(m_job.prepared(), element)) {
        m_watches.push_back({element, *buffer});
        return;
    }
    for (const SharedArray &array : sharedArraysOf(m_source, *m_job.position().launch)) {
        if (const std::uint64_t bytes = array.view.element.size; array.view.name == element.buffer) {
            m_watches.push_back({.element = element,
                                 .shared = {array.address, element.index * bytes, bytes},
                                 .sharedExtents = {array.view.shape.begin(), array.view.shape.end()}});
        }
    }
}

LaneMask BreakpointSet::lanesAtBreakpoint(const Context &context, const Op &op)
{
    const std::optional<LineId> line =
        m_conditions.empty() ? std::nullopt : m_source.lineStartedBy(context, op);
    if (!line) {
        return 0;
    }
    for (auto [one, end] = m_conditions.equal_range(*line); one != end; ++one) {
        Condition::Outcome outcome = one->second.test(m_source, m_job.position().written, context, op);
        if (outcome.lanes != 0) {
            m_lastWatch = nullptr;
            m_lastLine = *line;
            m_lastObstacle = std::move(outcome.obstacle);
            return outcome.lanes;
        }
    }
    return 0;
}

LaneMask BreakpointSet::lanesAtWatchpoint(const Context &context, const MemoryAccess &access)
{
    if (access.kind == AccessKind::Read) {
        return 0;
    }
    const bool isPicked = BlockId{m_job.launchNumber(), context.block->number} == m_picked;
    for (const Watch &watch : m_watches) {
        const WatchedBytes target =
            watch.buffer ? targetOf(m_job, *watch.buffer, watch.element.index) : watch.shared;
        if (const LaneMask lanes = target.writersIn(access); lanes != 0 && (watch.buffer || isPicked)) {
            m_lastWatch = &watch;
            return lanes;
        }
    }
    return 0;
}

std::string BreakpointSet::lastReason() const
{
    if (m_lastWatch == nullptr) {
        return "at the breakpoint on " + toText(m_source.locationOf(m_lastLine))
               + (m_lastObstacle.empty() ? "" : ", whose condition cannot be told: " + m_lastObstacle);
    }
    const NamedElement &element = m_lastWatch->element;
    return "about to write "
           + (m_lastWatch->buffer
                  ? elementText(m_job.prepared(), element)
                  : element.buffer
                        + indexText(static_cast<std::int64_t>(element.index), m_lastWatch->sharedExtents));
}

} // namespace warpglass::debug
