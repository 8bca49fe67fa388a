#pragma once

#include "core/model/Dim3.h"

#include <compare>
#include <optional>

namespace warpglass {

constexpr std::uint32_t lanesPerWarp = 32;

/// What `<<<grid, block, sharedBytes>>>` says.
struct LaunchShape
{
    Dim3 grid;
    Dim3 block;
    std::uint32_t sharedBytes = 0; ///< Dynamic shared memory.

    bool operator==(const LaunchShape &) const = default;
};

/// A thread of a launch by its linear numbers, from which its warp and lane follow.
struct ThreadId
{
    std::uint64_t block = 0;  ///< Its number in the grid.
    std::uint32_t thread = 0; ///< Its number in the block.

    std::uint32_t warp() const { return thread / lanesPerWarp; }
    std::uint32_t lane() const { return thread % lanesPerWarp; }
    auto operator<=>(const ThreadId &) const = default;
};

/// A thread as its kernel sees it. Unlike a ThreadId, it can be shown without the launch's shape.
struct ThreadCoordinates
{
    Index3 block;  ///< `blockIdx`
    Index3 thread; ///< `threadIdx`

    bool operator==(const ThreadCoordinates &) const = default;
};

ThreadCoordinates coordinatesOf(ThreadId id, const LaunchShape &shape);

/// Empty if a launch of this shape has no such thread.
std::optional<ThreadId> threadIdOf(const ThreadCoordinates &coordinates, const LaunchShape &shape);

/// "thread 4 of block (3, 1)".
std::string toText(const ThreadCoordinates &coordinates);

} // namespace warpglass
