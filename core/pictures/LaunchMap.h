#pragma once

#include "core/pictures/TraceIndices.h"

namespace warpglass::pictures {

/// How many of some threads did what.
struct Activity
{
    std::uint64_t started = 0;
    std::uint64_t idle = 0;
    std::uint64_t diverged = 0;
    std::uint64_t faulting = 0;

    Activity &operator+=(const Activity &other);
};

/// What the threads of a traced launch did, one by one and block by block.
class LaunchMap
{
public:
    explicit LaunchMap(std::shared_ptr<const Trace> trace = std::make_shared<Trace>());

    const Trace &trace() const { return *m_trace; }

    /// For the launch's first blocks: as many as the trace reaches.
    const std::vector<Activity> &blocks() const { return m_blocks; }
    const Activity &total() const { return m_total; }

    /// Empty past the end of the trace.
    std::optional<Activity> activityOf(ThreadId number) const;

    /// The first block with a fault, or else with a diverged thread, or else with an idle one, or else 0.
    std::uint64_t mostNotableBlock() const;

private:
    Activity activityOf(std::size_t warp, std::uint32_t lanes) const;

    std::shared_ptr<const Trace> m_trace;
    std::vector<Activity> m_blocks;
    Activity m_total;
};

} // namespace warpglass::pictures
