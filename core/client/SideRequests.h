#pragma once

#include "core/protocol/Messages.h"

#include <deque>
#include <functional>
#include <mutex>

namespace warpglass::client {

/// A quick question that need not wait for the run under way.
struct SideRequest
{
    protocol::Request question;
    std::function<void(Result<protocol::Reply>)> deliver; ///< Called once, whatever happens.
};

/// Side requests that wait to be sent. Any thread may call.
class SideRequests
{
public:
    void add(SideRequest sideRequest)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.push_back(std::move(sideRequest));
    }

    std::optional<SideRequest> take()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_waiting.empty()) {
            return std::nullopt;
        }
        SideRequest first = std::move(m_waiting.front());
        m_waiting.pop_front();
        return first;
    }

private:
    std::mutex m_mutex;
    std::deque<SideRequest> m_waiting;
};

} // namespace warpglass::client
