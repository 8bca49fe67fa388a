#include "core/client/RequestChannel.h"

#include <utility>

namespace warpglass::client {

void RequestChannel::reroute(ClientOptions options)
{
    const std::scoped_lock lock(m_mutex);
    std::exchange(m_route, {}).request_stop();
    m_machine.reset();
    m_queue.add(
        [this, options = std::move(options)](const std::stop_token &) { m_service.reroute(options); });
}

std::optional<MachineInfo> RequestChannel::knownMachine() const
{
    const std::scoped_lock lock(m_mutex);
    return m_machine;
}

std::stop_token RequestChannel::route() const
{
    const std::scoped_lock lock(m_mutex);
    return m_route.get_token();
}

void RequestChannel::rememberMachine(const std::stop_token &route)
{
    if (const std::scoped_lock lock(m_mutex); !route.stop_requested()) {
        m_machine = m_service.knownMachine();
    }
}

void RequestChannel::queueIdleWork()
{
    m_queue.add([this](const std::stop_token &closing) {
        if (closing.stop_requested()) {
            return;
        }
        m_service.prepareForNextRun();
        if (const std::optional<Clock::time_point> deadline = m_service.idleDeadline()) {
            m_queue.setAlarm(*deadline, [this](const std::stop_token &) { m_service.releaseIdleWorker(); });
        }
    });
}

void RequestChannel::queueSideRequest(SideRequest sideRequest)
{
    m_service.sideRequests().add(std::move(sideRequest));
    m_queue.add([this](const std::stop_token &closing) { m_service.finishSideRequests(closing); });
}

} // namespace warpglass::client
