#include "core/analysis/races/SyncChannels.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

// Past these, the order is unknown.
constexpr std::size_t maxAcquisitions = 2048;
constexpr std::size_t maxChainLinks = 16384;

bool covers(const Release &release, const ReleaseClock &releaseClock, const LaneAccess &earlier)
{
    const WarpAccess &warpAccess = earlier.warpAccess;
    if (warpAccess.time < releaseClock.block) {
        return true;
    }
    if (warpAccess.warp != release.warp) {
        return false;
    }
    // Whoever sees a flag's value also comes after the access that stored it.
    const bool isOwn = (release.lanes & laneBit(earlier.lane)) != 0;
    return warpAccess.time < releaseClock.warp
           || (isOwn && (warpAccess.time < releaseClock.thread || warpAccess.isStrong()));
}

} // namespace

void AcquiredChannels::add(const Acquisition &acquisition)
{
    const auto keyOf = [](const Acquisition &one) { return std::pair(one.channel, one.scope); };
    const auto place = std::ranges::lower_bound(m_acquisitions, keyOf(acquisition), {}, keyOf);
    if (place != m_acquisitions.end() && keyOf(*place) == keyOf(acquisition)) {
        *place = place->time < acquisition.time ? acquisition : *place;
        return;
    }
    m_acquisitions.insert(place, acquisition);
    if (m_acquisitions.size() > maxAcquisitions) {
        std::vector<Acquisition> byTime = m_acquisitions;
        const auto middle = byTime.begin() + maxAcquisitions / 2;
        std::ranges::nth_element(byTime, middle, {}, &Acquisition::time);
        m_forgotten = std::max(m_forgotten, middle->time);
        std::erase_if(m_acquisitions, [&](const Acquisition &old) { return old.time <= middle->time; });
    }
}

void AcquiredChannels::add(const AcquiredChannels &other, FenceScope scope)
{
    if (scope == FenceScope::None) {
        return;
    }
    m_forgotten = std::max(m_forgotten, other.m_forgotten);
    for (Acquisition acquisition : other.m_acquisitions) {
        acquisition.scope = std::min(acquisition.scope, scope);
        add(acquisition);
    }
}

AcquiredChannels &SyncChannels::release(const SyncFlag &flag, std::uint64_t block, const Release &release)
{
    const auto [id, isNew] = m_ids.try_emplace(flag, ChannelId{m_channelsMade});
    m_channelsMade += isNew ? 1 : 0;
    Channel &channel = m_channels[id->second];
    std::vector<Release> &releases = channel.releases[block];
    // Lanes that release together, or again and again while they spin, share one entry.
    const bool repeats = !releases.empty() && releases.back().warp == release.warp
                         && releases.back().near == release.near && releases.back().far == release.far;
    if (repeats) {
        releases.back().lanes |= release.lanes;
        releases.back().latest = release.latest;
    } else {
        releases.push_back(release);
        ++m_releases;
    }
    return channel.passedOn;
}

std::optional<ChannelId> SyncChannels::find(const SyncFlag &flag) const
{
    const auto found = m_ids.find(flag);
    return found == m_ids.end() ? std::nullopt : std::optional(found->second);
}

void SyncChannels::dropThoseOf(std::uint64_t block)
{
    auto entry = m_ids.lower_bound({block, 0});
    while (entry != m_ids.end() && entry->first.owner == block) {
        for (const auto &[releaser, releases] : m_channels[entry->second].releases) {
            m_releases -= releases.size();
        }
        m_channels.erase(entry->second);
        entry = m_ids.erase(entry);
    }
}

bool SyncChannels::carries(const Acquisition &acquisition, const LaneAccess &earlier) const
{
    const bool isNear = acquisition.block == earlier.warpAccess.block;
    const auto channel = m_channels.find(acquisition.channel);
    if (channel == m_channels.end()) {
        // It went with its block, and may have carried any of that block's accesses.
        return isNear;
    }
    const auto ofBlock = channel->second.releases.find(earlier.warpAccess.block);
    if (ofBlock == channel->second.releases.end() || (!isNear && acquisition.scope != FenceScope::Device)) {
        return false;
    }
    const std::vector<Release> &releases = ofBlock->second;
    auto release = std::ranges::upper_bound(releases, earlier.warpAccess.time, {}, &Release::latest);
    for (; release != releases.end() && release->time <= acquisition.time; ++release) {
        if (covers(*release, isNear ? release->near : release->far, earlier)) {
            return true;
        }
    }
    return false;
}

AccessOrder SyncChannels::connect(const LaneAccess &earlier, const AcquiredChannels &knowledge,
                                  FenceScope scope) const
{
    if (scope == FenceScope::None) {
        return AccessOrder::Unordered;
    }
    std::vector<Acquisition> chain;
    for (Acquisition link : knowledge.acquisitions()) {
        link.scope = std::min(link.scope, scope);
        if (link.time <= earlier.warpAccess.time) {
            continue;
        }
        if (carries(link, earlier)) {
            return AccessOrder::Ordered;
        }
        chain.push_back(link);
    }
    const AccessOrder least =
        earlier.warpAccess.time < knowledge.forgotten() ? AccessOrder::Unknown : AccessOrder::Unordered;
    return std::max(least, connectThroughOthers(earlier, std::move(chain)));
}

/// Searches what the releasing threads had acquired in their turn. No link of the chain carries the access.
AccessOrder SyncChannels::connectThroughOthers(const LaneAccess &earlier,
                                               std::vector<Acquisition> chain) const
{
    AccessOrder order = AccessOrder::Unordered;
    std::unordered_map<ChannelId, LogicalTime> followedUntil;
    for (std::size_t index = 0; index < chain.size(); ++index) {
        const Acquisition link = chain[index];
        const auto channel = m_channels.find(link.channel);
        if (channel == m_channels.end() || followedUntil[link.channel] >= link.time) {
            continue;
        }
        if (index > maxChainLinks) {
            return AccessOrder::Unknown;
        }
        followedUntil[link.channel] = link.time;
        const AcquiredChannels &passedOn = channel->second.passedOn;
        order = earlier.warpAccess.time < passedOn.forgotten() ? AccessOrder::Unknown : order;
        for (Acquisition next : passedOn.acquisitions()) {
            next.time = std::min(next.time, link.time);
            if (next.time <= earlier.warpAccess.time) {
                continue;
            }
            if (carries(next, earlier)) {
                return AccessOrder::Ordered;
            }
            chain.push_back(next);
        }
    }
    return order;
}

} // namespace warpglass::analysis
