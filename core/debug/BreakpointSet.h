#pragma once

#include "core/debug/Condition.h"
#include "core/debug/Elements.h"
#include "core/debug/SourceMap.h"

namespace warpglass::debug {

/// A command's breakpoints and watchpoints.
class BreakpointSet
{
public:
    /// Fails if a condition cannot be read. Those in shared memory are watched in block `picked`.
    static Result<std::unique_ptr<BreakpointSet>>
    of(const DebugCommand &command, const SteppedJob &steppedJob, const SourceMap &source, BlockId picked);

    const StopCondition &stopCondition() const { return m_stopCondition; }

    /// "at the breakpoint on line 4" or "about to write out[5]", for where the condition was last met.
    std::string lastReason() const;

private:
    struct Watch
    {
        NamedElement element;
        std::optional<std::size_t> buffer; ///< One of the job's, whose memory a swap may change.
        WatchedBytes shared;
        std::vector<std::uint32_t> sharedExtents;
    };

    BreakpointSet(const SteppedJob &steppedJob, const SourceMap &source, BlockId picked);

    void addWatch(const NamedElement &element);
    LaneMask lanesAtBreakpoint(const Context &context, const Op &op);
    LaneMask lanesAtWatchpoint(const Context &context, const MemoryAccess &access);

    const SteppedJob &m_job;
    const SourceMap &m_source;
    BlockId m_picked;
    std::multimap<LineId, Condition> m_conditions;
    std::vector<Watch> m_watches;
    StopCondition m_stopCondition;
    const Watch *m_lastWatch = nullptr;
    LineId m_lastLine = LineId::None;
    std::string m_lastObstacle;
};

} // namespace warpglass::debug
