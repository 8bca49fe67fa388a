#include "core/analysis/races/GridRaces.h"

#include "core/sim/memory/AccessVerb.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::analysis {
namespace {

/// The children of two grids' nearest common ancestor that lead to each. Null for the ancestor itself.
std::pair<const sim::GridOrigin *, const sim::GridOrigin *> branchesTo(const sim::GridOrigin *one,
                                                                       const sim::GridOrigin *other)
{
    const auto depthOf = [](const sim::GridOrigin *grid) { return grid != nullptr ? grid->depth : 0; };
    std::pair<const sim::GridOrigin *, const sim::GridOrigin *> branches;
    while (one != other) {
        if (depthOf(one) >= depthOf(other)) {
            branches.first = std::exchange(one, one->parent.get());
        } else {
            branches.second = std::exchange(other, other->parent.get());
        }
    }
    return branches;
}

bool leavesAsItIs(const Context &context, const Op &op, const MemoryAccess &access, unsigned lane)
{
    return access.kind == AccessKind::Write
           && std::memcmp(storedData(context, op, access)[lane].data(),
                          access.region.data + access.offsetOf(lane), access.bytes)
                  == 0;
}

} // namespace

void GridRaces::startGrid(const sim::LaunchState &launch)
{
    if (!launch.origin() && isNeeded()) {
        m_grids.clear();
        m_words = {};
    }
    if (launch.origin() || launch.kernel().callsDeviceRuntime) {
        m_grids.push_back(launch.origin());
    }
}

bool GridRaces::races(const GridAccess &earlier, const GridAccess &now) const
{
    using enum sim::ChildPlace::Stream;
    if ((earlier.bytes & now.bytes) == 0 || earlier.grid == now.grid || (earlier.isStrong && now.isStrong)) {
        return false;
    }
    const auto [before, after] = branchesTo(m_grids[earlier.grid].get(), m_grids[now.grid].get());
    const sim::ChildPlace &place = after->place;
    if (place.stream == Tail) {
        return false;
    }
    if (before == nullptr) {
        return earlier.launchesBefore > place.index;
    }
    const bool sharesStream = before->place.stream == place.stream && before->place.number == place.number;
    return !place.followsEvent && (place.stream == FireAndForget || !sharesStream);
}

bool GridRaces::check(const Context &context, const Op &op, const MemoryAccess &access)
{
    const auto launches = static_cast<std::uint32_t>(context.launch->log().deviceRuntime.launches.size());
    if (m_grids.size() == 1 && launches == 0) {
        return false;
    }
    GridAccess now{static_cast<std::uint32_t>(m_grids.size() - 1),
                   launches,
                   lineAt(context, op, firstLane(access.lanes)),
                   0,
                   access.kind,
                   access.ordering != sim::Ordering::Plain};
    bool isFound = false;
    for (const unsigned lane : LanesOf(access.lanes)) {
        const std::uint64_t address = access.addressOf(lane);
        now.bytes = ((1U << std::min<unsigned>(access.bytes, 4)) - 1) << address % 4;
        for (std::uint64_t word = address / 4; word * 4 < address + access.bytes; ++word) {
            WordHistory &history = m_words[word];
            const bool followsWrite = races(history.write, now) && !leavesAsItIs(context, op, access, lane);
            if (followsWrite || (now.kind != AccessKind::Read && races(history.read, now))) {
                report(context, access, lane, followsWrite ? history.write : history.read, now);
                isFound = true;
            }
            (now.kind == AccessKind::Read ? history.read : history.write) = now;
        }
    }
    return isFound;
}

void GridRaces::report(const Context &context, const MemoryAccess &access, unsigned lane,
                       const GridAccess &earlier, const GridAccess &now)
{
    const ArrayElement element = elementAt(context, access, access.offsetOf(lane));
    const auto describe = [&] {
        const auto [before, after] = branchesTo(m_grids[earlier.grid].get(), m_grids[now.grid].get());
        const bool isParent = before == nullptr;
        return FindingDetails{
            threadOf(context, lane),
            fmt::format("of a child grid {} {}, which {} {} at {}{}.", sim::verbOf(now.kind), element.text(),
                        isParent ? "its parent" : "a grid in another stream", sim::verbOf(earlier.kind),
                        lineText(context, earlier.line),
                        isParent ? " after the launch at " + lineText(context, after->place.line)
                                 : ", and nothing puts the two in order"),
            isParent ? "A parent runs alongside its children, and cannot wait for them. Move what needs "
                       "their results into a kernel, and launch that into `cudaStreamTailLaunch`."
                     : "Each block has a default stream of its own. Launch both into one stream, or the "
                       "later into `cudaStreamTailLaunch`.",
            element.index};
    };
    m_findings.addRace(context, laneBit(lane), now.line, earlier.line, element.name, describe);
}

} // namespace warpglass::analysis
