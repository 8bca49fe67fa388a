#include "core/runtime/ProgramClock.h"

#include "core/program/RunFolder.h"

namespace warpglass::runtime {

double ProgramClock::now() const
{
    return m_isSimulated && m_pauses > 0 ? m_pausedAt : program::steadyTime() - m_offset;
}

void ProgramClock::pause()
{
    m_pausedAt = now();
    ++m_pauses;
}

void ProgramClock::resume()
{
    if (--m_pauses == 0 && m_isSimulated) {
        m_offset = program::steadyTime() - m_pausedAt;
    }
}

void ProgramClock::waitUntil(double time)
{
    m_pausedAt = std::max(m_pausedAt, time);
}

} // namespace warpglass::runtime
