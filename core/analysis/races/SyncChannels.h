#pragma once

#include "core/analysis/races/WarpAccess.h"

#include <unordered_map>

/// Order through memory, as in the PTX memory model. A thread that stores a flag after a fence *releases*
/// what came before the fence. A thread that then loads the flag *observes* that, and *acquires* it with a
/// fence of its own. Each such flag is a channel.
namespace warpglass::analysis {

/// The accesses of its own block that a thread could vouch for at a fence: all that came before these times.
struct ReleaseClock
{
    LogicalTime thread = 0;
    LogicalTime warp = 0;
    LogicalTime block = 0;

    bool operator==(const ReleaseClock &) const = default;
};

struct Release
{
    LogicalTime time = 0;
    LogicalTime latest = 0; ///< When it was last repeated.
    unsigned warp = 0;
    LaneMask lanes = 0;
    ReleaseClock near; ///< For the threads of the same block.
    ReleaseClock far;  ///< For all others.
};

enum class ChannelId : std::uint64_t {};

/// How far a fence reaches.
enum class FenceScope : std::uint8_t { None, Block, Device };

/// Whether one access comes before another. Of several chains, the greatest counts.
enum class AccessOrder : std::uint8_t { Unordered, Unknown, Ordered };

struct Acquisition
{
    ChannelId channel{};
    FenceScope scope = FenceScope::Device;
    LogicalTime time = 0;
    std::uint64_t block = 0; ///< Of the thread that made it.
};

/// The channels that a thread has acquired, itself or through others.
class AcquiredChannels
{
public:
    void add(const Acquisition &acquisition);

    /// As much of `other` as a fence of that scope takes over.
    void add(const AcquiredChannels &other, FenceScope scope = FenceScope::Device);

    const std::vector<Acquisition> &acquisitions() const { return m_acquisitions; }

    /// Acquisitions up to this time may have been dropped, because there were too many.
    LogicalTime forgotten() const { return m_forgotten; }

private:
    std::vector<Acquisition> m_acquisitions; ///< The latest of each channel and scope, sorted by those.
    LogicalTime m_forgotten = 0;
};

/// A flag in global memory, or one that only a block has: in shared memory, or a numbered barrier.
struct SyncFlag
{
    std::optional<std::uint64_t> owner; ///< The block.
    std::uint64_t address = 0;

    auto operator<=>(const SyncFlag &) const = default;
};

class SyncChannels
{
public:
    static constexpr std::size_t maxReleases = 1 << 21;

    bool isEmpty() const { return m_ids.empty(); }
    bool isFull() const { return m_releases > maxReleases; }

    /// The result is what the channel passes on besides: the caller adds what the releasing thread knows.
    AcquiredChannels &release(const SyncFlag &flag, std::uint64_t block, const Release &release);
    std::optional<ChannelId> find(const SyncFlag &flag) const;
    void dropThoseOf(std::uint64_t block);

    /// Whether a chain of releases and acquisitions leads from an access to one who has this knowledge.
    AccessOrder connect(const LaneAccess &earlier, const AcquiredChannels &knowledge,
                        FenceScope scope = FenceScope::Device) const;

private:
    struct Channel
    {
        std::map<std::uint64_t, std::vector<Release>> releases; ///< By block, and in order of time.
        AcquiredChannels passedOn;
    };

    bool carries(const Acquisition &acquisition, const LaneAccess &earlier) const;
    AccessOrder connectThroughOthers(const LaneAccess &earlier, std::vector<Acquisition> chain) const;

    std::map<SyncFlag, ChannelId> m_ids;
    std::unordered_map<ChannelId, Channel> m_channels;
    std::uint64_t m_channelsMade = 0;
    std::size_t m_releases = 0;
};

} // namespace warpglass::analysis
