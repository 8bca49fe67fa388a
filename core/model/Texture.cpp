#include "core/model/Texture.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {
namespace {

/// The greatest width, height and depth.
std::array<std::uint32_t, 3> largestExtentsOf(const TextureLayout &layout)
{
    switch (layout.memory) {
    case TextureMemory::Linear:
        return {1U << 28, 0, 0};
    case TextureMemory::Pitched:
        return {131072, 65000, 0};
    case TextureMemory::LayeredArray:
        return {32768, 32768, 2048};
    case TextureMemory::Array:
        break;
    }
    return layout.depth != 0 ? std::array{16384U, 16384U, 16384U} : std::array{131072U, 65536U, 0U};
}

bool canBeNormalized(ScalarKind channel)
{
    return !isFloating(channel) && sizeOf(channel) <= 2;
}

} // namespace

Result<> checkExtents(const TextureLayout &layout)
{
    const bool isLayered = layout.memory == TextureMemory::LayeredArray;
    if (layout.width == 0 || (isLayered ? layout.depth == 0 : layout.depth != 0 && layout.height == 0)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("No texture has the extents {} × {} × {}.", layout.width, layout.height,
                                layout.depth),
                    "It needs a width, a height if it has a depth, and layers if it is layered.");
    }
    constexpr std::array names{"width", "height", "depth"};
    const std::array extents{layout.width, layout.height, layout.depth};
    const std::array largest = largestExtentsOf(layout);
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        if (extents[axis] > largest[axis]) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("The {} is {}, but such a texture has at most {}.", names[axis],
                                    groupedText(extents[axis]), groupedText(largest[axis])));
        }
    }
    return {};
}

Result<> checkFilterMode(const TextureView &texture)
{
    const ScalarKind channel = texture.layout.format.channel;
    const bool givesFloats =
        isFloating(channel) || (texture.modes.readsNormalized && canBeNormalized(channel));
    if (texture.modes.isFiltered && !givesFloats) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("Only floats can be filtered, and the texels are read as {}.", nameOf(channel)),
            "Integers of 8 and 16 bits can be read as normalized floats.");
    }
    return {};
}

Result<> checkReadMode(const TextureView &texture)
{
    const ScalarKind channel = texture.layout.format.channel;
    if (texture.modes.readsNormalized && !canBeNormalized(channel)) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format(
                "Only integers of 8 and 16 bits can be read as normalized floats, and the texels are of {}.",
                nameOf(channel)),
            "Read them as their own type. Normalized coordinates are another setting.");
    }
    return {};
}

} // namespace warpglass
