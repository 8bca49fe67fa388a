#include "core/runtime/WorkTime.h"

#include <algorithm>

namespace warpglass::runtime {

WorkTime timeOfCopy(const Calibration &costs, Engine direction, bool isPinned, std::uint64_t bytes)
{
    const bool isIn = direction == Engine::CopyIn;
    const double pinned = costs[isIn ? Cost::PinnedIn : Cost::PinnedOut];
    const double pageable = costs[isIn ? Cost::PageableIn : Cost::PageableOut];
    const double moving = static_cast<double>(bytes) * (isPinned ? pinned : pageable);
    const double duration = (costs[Cost::CopyLatency] + moving) / nanosecondsPerMillisecond;
    return {direction, duration, duration, !isPinned};
}

WorkTime timeOfTunedKernel(const Calibration &costs, std::uint64_t bytes, double arithmetic)
{
    const double moving = static_cast<double>(bytes) / dramFetchBytes * costs[Cost::DramFetch];
    const double duration = costs[Cost::Launch] / nanosecondsPerMillisecond
                            + std::max(moving / nanosecondsPerMillisecond, arithmetic);
    return {Engine::Compute, duration, duration};
}

} // namespace warpglass::runtime
