#include "core/sim/run/ChildGrids.h"

#include "core/sim/run/LaunchState.h"

#include <ranges>

namespace warpglass::sim {

void ChildQueue::addChildrenOf(const LaunchState &parent)
{
    constexpr std::uint64_t fewestBlocksForThreads = 64;
    const KernelCall &call = parent.call();
    const std::shared_ptr<const GridOrigin> &above = parent.origin();
    m_lastChild = call.id.child;
    for (const bool areTails : {true, false}) {
        for (const ChildLaunch &child : parent.log().deviceRuntime.launches | std::views::reverse) {
            if ((child.place.stream == ChildPlace::Stream::Tail) != areTails) {
                continue;
            }
            const GridOrigin origin{above, child.place, above ? above->depth + 1 : 1};
            m_entries.push_back(
                {{.symbol = parent.kernel().program->functions[child.function].name,
                  .shape = child.shape,
                  .arguments = child.arguments,
                  .hostThreads = child.shape.grid.volume() < fewestBlocksForThreads ? 1 : call.hostThreads,
                  .device = call.device,
                  .id = call.id,

                  .maxPendingLaunches = call.maxPendingLaunches},
                 areTails && !above ? nullptr : std::make_shared<const GridOrigin>(origin)});
        }
    }
}

std::optional<ChildQueue::Entry> ChildQueue::takeNext()
{
    if (m_entries.empty()) {
        return std::nullopt;
    }
    Entry next = std::move(m_entries.back());
    m_entries.pop_back();
    next.call.id.child = ++m_lastChild;
    return next;
}

} // namespace warpglass::sim
