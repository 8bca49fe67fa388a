#include "core/model/ThreadId.h"

#include <fmt/format.h>

namespace warpglass {

ThreadCoordinates coordinatesOf(ThreadId id, const LaunchShape &shape)
{
    return {indexAt(shape.grid, id.block), indexAt(shape.block, id.thread)};
}

std::optional<ThreadId> threadIdOf(const ThreadCoordinates &coordinates, const LaunchShape &shape)
{
    const auto holds = [](Dim3 extent, Index3 index) {
        return index.x < extent.x && index.y < extent.y && index.z < extent.z;
    };
    if (!holds(shape.grid, coordinates.block) || !holds(shape.block, coordinates.thread)) {
        return std::nullopt;
    }
    return ThreadId{numberOf(shape.grid, coordinates.block),
                    static_cast<std::uint32_t>(numberOf(shape.block, coordinates.thread))};
}

std::string toText(const ThreadCoordinates &coordinates)
{
    return fmt::format("thread {} of block {}", toText(coordinates.thread), toText(coordinates.block));
}

} // namespace warpglass
