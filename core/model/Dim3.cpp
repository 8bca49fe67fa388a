#include "core/model/Dim3.h"

#include <fmt/format.h>

#include <array>

namespace warpglass {

Index3 indexAt(Dim3 extent, std::uint64_t number)
{
    return {static_cast<std::uint32_t>(number % extent.x),
            static_cast<std::uint32_t>(number / extent.x % extent.y),
            static_cast<std::uint32_t>(number / extent.x / extent.y)};
}

std::uint64_t numberOf(Dim3 extent, Index3 index)
{
    return index.x + extent.x * (index.y + std::uint64_t{extent.y} * index.z);
}

std::string toText(Dim3 extent, std::string_view separator)
{
    const std::array sizes{extent.x, extent.y, extent.z};
    const int rank = extent.z != 1 ? 3 : (extent.y != 1 ? 2 : 1);
    return fmt::to_string(fmt::join(sizes.begin(), sizes.begin() + rank, separator));
}

std::string toText(Index3 index)
{
    if (index.z != 0) {
        return fmt::format("({}, {}, {})", index.x, index.y, index.z);
    }
    return index.y != 0 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

} // namespace warpglass
