#pragma once

#include "core/base/Error.h"

#include <chrono>
#include <stop_token>

namespace warpglass::client {

using Clock = std::chrono::steady_clock;

/// How soon a wait notices that it was stopped.
constexpr std::chrono::milliseconds stopLatency(4);

/// A token that is stopped as soon as one of two others is, for as long as this object lives.
class EitherStop
{
public:
    EitherStop(const std::stop_token &first, const std::stop_token &second)
        : m_onFirst(first, Forward{m_source})
        , m_onSecond(second, Forward{m_source})
    {}

    std::stop_token token() const { return m_source.get_token(); }

private:
    struct Forward
    {
        std::stop_source target;
        void operator()() const { target.request_stop(); }
    };

    std::stop_source m_source;
    std::stop_callback<Forward> m_onFirst;
    std::stop_callback<Forward> m_onSecond;
};

/// The error of work whose token was stopped.
inline tl::unexpected<Error> failAsStopped()
{
    return fail(ErrorCode::Stopped, "Stopped.");
}

} // namespace warpglass::client
