#pragma once

#include "core/base/Error.h"

#include <functional>
#include <stop_token>

namespace warpglass {

/// How long work is watched and cancelled. The default does neither.
struct Progress
{
    std::stop_token stop;

    /// Called on the working thread with a few words, such as "Reading a.npy", and a share from 0 to 1.
    std::function<void(const std::string &what, double share)> report;

    /// Reports, and fails with ErrorCode::Stopped once the work is no longer wanted.
    Result<> reach(const std::string &what, std::uint64_t done, std::uint64_t total) const
    {
        if (report && total > 0) {
            report(what, static_cast<double>(done) / static_cast<double>(total));
        }
        return stop.stop_requested() ? fail(ErrorCode::Stopped, "Stopped.") : Result<>();
    }
};

} // namespace warpglass
