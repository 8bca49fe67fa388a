#include "core/pictures/LaunchMap.h"

#include "core/base/Multiples.h"

#include <bit>

namespace warpglass::pictures {

Activity &Activity::operator+=(const Activity &other)
{
    started += other.started;
    idle += other.idle;
    diverged += other.diverged;
    faulting += other.faulting;
    return *this;
}

LaunchMap::LaunchMap(std::shared_ptr<const Trace> trace)
    : m_trace(std::move(trace))
{
    const std::size_t warps = warpsPerBlock(*m_trace);
    m_blocks.resize(divideRoundingUp(m_trace->started.size(), warps));
    for (std::size_t warp = 0; warp < m_trace->started.size(); ++warp) {
        const Activity activity = activityOf(warp, m_trace->started[warp]);
        m_blocks[warp / warps] += activity;
        m_total += activity;
    }
}

std::optional<Activity> LaunchMap::activityOf(ThreadId number) const
{
    const std::size_t warp = number.block * warpsPerBlock(*m_trace) + number.warp();
    if (number.block >= m_blocks.size() || warp >= m_trace->started.size()) {
        return std::nullopt;
    }
    return activityOf(warp, m_trace->started[warp] & 1U << number.lane());
}

std::uint64_t LaunchMap::mostNotableBlock() const
{
    for (const auto kind : {&Activity::faulting, &Activity::diverged, &Activity::idle}) {
        const auto found =
            std::ranges::find_if(m_blocks, [kind](const Activity &block) { return block.*kind > 0; });
        if (found != m_blocks.end()) {
            return found - m_blocks.begin();
        }
    }
    return 0;
}

Activity LaunchMap::activityOf(std::size_t warp, std::uint32_t lanes) const
{
    const auto among = [&](const std::vector<std::uint32_t> &masks) -> std::uint64_t {
        return warp < masks.size() ? std::popcount(masks[warp] & lanes) : 0;
    };
    return {among(m_trace->started), among(m_trace->idle), among(m_trace->diverged),
            among(m_trace->faulting)};
}

} // namespace warpglass::pictures
