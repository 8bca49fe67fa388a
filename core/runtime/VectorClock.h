#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpglass::runtime {

/// A stream's place in vector clocks. It is used again once the host has waited for all of that stream's
/// work.
enum class ClockSlot : std::uint32_t {};

/// A stretch of one stream's work, all of which everyone else sees as finished or none.
struct Epoch
{
    ClockSlot slot{};
    std::uint64_t time = 0;

    bool operator==(const Epoch &) const = default;
};

/// For each stream, how much of its work happens before some point of the host or of a stream.
class VectorClock
{
public:
    std::uint64_t at(ClockSlot slot) const
    {
        const auto index = static_cast<std::size_t>(slot);
        return index < m_times.size() ? m_times[index] : 0;
    }

    bool covers(Epoch epoch) const { return at(epoch.slot) >= epoch.time; }

    bool covers(const VectorClock &other) const
    {
        for (std::size_t index = 0; index < other.m_times.size(); ++index) {
            if (!covers(Epoch{static_cast<ClockSlot>(index), other.m_times[index]})) {
                return false;
            }
        }
        return true;
    }

    void add(Epoch epoch)
    {
        const auto index = static_cast<std::size_t>(epoch.slot);
        m_times.resize(std::max(m_times.size(), index + 1));
        m_times[index] = std::max(m_times[index], epoch.time);
    }

    void join(const VectorClock &other)
    {
        m_times.resize(std::max(m_times.size(), other.m_times.size()));
        for (std::size_t index = 0; index < other.m_times.size(); ++index) {
            m_times[index] = std::max(m_times[index], other.m_times[index]);
        }
        endTime = std::max(endTime, other.endTime);
    }

    double endTime = 0; ///< When all the work that it covers would have ended, on the ProgramClock.

private:
    std::vector<std::uint64_t> m_times;
};

} // namespace warpglass::runtime
