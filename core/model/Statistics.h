#pragma once

#include "core/model/Buffer.h"

#include <optional>
#include <stop_token>

namespace warpglass {

/// A summary of all the scalars in a buffer. NaNs and unset values are only counted.
struct Statistics
{
    std::optional<double> minimum; ///< Empty, like the next two, if there is no number.
    std::optional<double> maximum;
    std::optional<double> mean;
    std::uint64_t nanCount = 0;
    std::uint64_t unsetCount = 0;
};

/// Reads the whole buffer, so keep it off the UI thread.
/// If it is stopped, the figures mean nothing.
Statistics statisticsOf(const Buffer &buffer, const std::stop_token &stop = {});

} // namespace warpglass
