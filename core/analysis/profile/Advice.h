#pragma once

#include "core/analysis/Places.h"
#include "core/model/Counters.h"

namespace warpglass::analysis {

/// The accesses of one kind that one line made, in global or in shared memory.
struct LineTraffic
{
    /// The one that wasted most.
    struct Example
    {
        std::uint32_t waste = 0;
        std::string buffer;
        std::optional<std::int64_t> stride; ///< In elements, if the first lanes are evenly spaced.
        bool isMatrix = false;
        std::uint32_t alignment = 0; ///< In bytes, that each row has to keep.
        std::uint32_t elementBytes = 0;
    };

    SourceLocation location;
    AccessKind kind = AccessKind::Read;
    bool isShared = false;
    std::uint64_t requests = 0;
    std::uint64_t lanes = 0;
    /// Sectors or wavefronts. For atomics, the lanes that went to the first one's address.
    std::uint64_t cost = 0;
    std::uint64_t least = 0;
    Example example;
};

/// Notes on what is worth tuning in one launch, by line.
std::vector<Finding> adviceOn(std::span<const LineTraffic> traffic, const Profile &profile);

} // namespace warpglass::analysis
