#include "core/sim/run/SchedulerGroup.h"

namespace warpglass::sim {

std::uint64_t SchedulerGroup::epoch(bool changedMemory)
{
    const std::scoped_lock lock(m_mutex);
    if (changedMemory) {
        startEpoch();
    }
    return m_epoch;
}

bool SchedulerGroup::concede(std::uint64_t epoch)
{
    const std::scoped_lock lock(m_mutex);
    if (epoch == m_epoch && ++m_stuck == m_working) {
        m_deadlocked = true;
    }
    return m_deadlocked;
}

void SchedulerGroup::leave()
{
    const std::scoped_lock lock(m_mutex);
    --m_working;
    startEpoch();
}

void SchedulerGroup::startEpoch()
{
    ++m_epoch;
    m_stuck = 0;
}

} // namespace warpglass::sim
