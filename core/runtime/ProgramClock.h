#pragma once

namespace warpglass::runtime {

/// The host's time in the timeline and for events, in milliseconds since the runtime began.
///
/// With a real GPU it is the system's clock. On the simulator it stands still inside the runtime, where a GPU
/// would not be spending that time, and leaps ahead when the host waits for work that is estimated to end
/// later.
class ProgramClock
{
public:
    ProgramClock(double startTime, bool isSimulated)
        : m_offset(startTime)
        , m_isSimulated(isSimulated)
    {}

    double now() const;

    /// Around each call of the runtime. They may nest.
    void pause();
    void resume();

    /// Within a call, on the simulator.
    void waitUntil(double time);

private:
    double m_offset; ///< From the system's clock.
    bool m_isSimulated;
    int m_pauses = 0;
    double m_pausedAt = 0;
};

} // namespace warpglass::runtime
