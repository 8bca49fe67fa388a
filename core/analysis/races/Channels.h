#pragma once

#include "core/analysis/races/Deed.h"

#include <unordered_map>

/// Order through memory, as in the PTX memory model. A thread that stores a flag after a fence *releases*
/// what came before the fence. A thread that then loads the flag *observes* that, and *acquires* it with a
/// fence of its own. Each such flag is a channel.
namespace warpglass::analysis {

/// The deeds of its own block that a thread could vouch for at a fence: all that came before these times.
struct Horizon
{
    Time thread = 0;
    Time warp = 0;
    Time block = 0;

    bool operator==(const Horizon &) const = default;
};

struct Release
{
    Time time = 0;
    Time latest = 0; ///< When it was last repeated.
    unsigned warp = 0;
    LaneMask lanes = 0;
    Horizon near; ///< For the threads of the same block.
    Horizon far;  ///< For all others.
};

enum class ChannelId : std::uint64_t {};

/// How far a fence reaches.
enum class FenceScope : std::uint8_t { None, Block, Device };

/// Whether one access comes before another. Of several chains, the greatest counts.
enum class Order : std::uint8_t { Unordered, Unknown, Ordered };

struct Acquisition
{
    ChannelId channel{};
    FenceScope scope = FenceScope::Device;
    Time time = 0;
    std::uint64_t block = 0; ///< Of the thread that made it.
};

/// The channels that a thread has heard from, itself or through others.
class Knowledge
{
public:
    void add(const Acquisition &acquisition);

    /// As much of `other` as a fence of that scope takes over.
    void add(const Knowledge &other, FenceScope scope = FenceScope::Device);

    const std::vector<Acquisition> &acquisitions() const { return m_acquisitions; }

    /// Acquisitions up to this time may have been dropped, because there were too many.
    Time forgotten() const { return m_forgotten; }

private:
    std::vector<Acquisition> m_acquisitions; ///< The latest of each channel and scope, sorted by those.
    Time m_forgotten = 0;
};

/// A flag in global memory, or one that only a block has: in shared memory, or a numbered barrier.
struct Flag
{
    std::optional<std::uint64_t> owner; ///< The block.
    std::uint64_t address = 0;

    auto operator<=>(const Flag &) const = default;
};

class Channels
{
public:
    static constexpr std::size_t maxReleases = 1 << 21;

    bool isEmpty() const { return m_ids.empty(); }
    bool isFull() const { return m_releases > maxReleases; }

    /// The result is what the channel passes on besides: the caller adds what the releasing thread knows.
    Knowledge &release(const Flag &flag, std::uint64_t block, const Release &release);
    std::optional<ChannelId> find(const Flag &flag) const;
    void dropThoseOf(std::uint64_t block);

    /// Whether a chain of releases and acquisitions leads from a deed to one who has this knowledge.
    Order connect(const Witness &earlier, const Knowledge &knowledge,
                  FenceScope scope = FenceScope::Device) const;

private:
    struct Channel
    {
        std::map<std::uint64_t, std::vector<Release>> releases; ///< By block, and in order of time.
        Knowledge passedOn;
    };

    bool carries(const Acquisition &acquisition, const Witness &earlier) const;
    Order connectThroughOthers(const Witness &earlier, std::vector<Acquisition> chain) const;

    std::map<Flag, ChannelId> m_ids;
    std::unordered_map<ChannelId, Channel> m_channels;
    std::uint64_t m_channelsMade = 0;
    std::size_t m_releases = 0;
};

} // namespace warpglass::analysis
