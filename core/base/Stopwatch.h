#pragma once

#include <chrono>
#include <utility>

namespace warpglass {

/// The host's clock, in milliseconds.
class Stopwatch
{
public:
    double elapsed() const { return Milliseconds(Clock::now() - m_start).count(); }

    /// The time since the last lap, or since it was made.
    double lap()
    {
        const Clock::time_point now = Clock::now();
        return Milliseconds(now - std::exchange(m_start, now)).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    using Milliseconds = std::chrono::duration<double, std::milli>;

    Clock::time_point m_start = Clock::now();
};

} // namespace warpglass
