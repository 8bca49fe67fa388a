#include "core/model/TensorMap.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {
namespace {

Result<> checkTensorAxis(const TensorMap &map, unsigned axis)
{
    constexpr std::uint32_t longestBox = 256;
    constexpr std::uint32_t longestStep = 8;
    const auto refuse = [axis](std::string_view what, std::uint64_t value, std::string_view rule) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("The {} along axis {} is {}, but must be {}.", what, axis, groupedText(value), rule),
            "Axis 0 is the innermost. Strides count bytes, and begin with that of axis 1.");
    };
    if (map.sizes[axis] == 0 || map.sizes[axis] > 1ULL << 32) {
        return refuse("tensor's size", map.sizes[axis], "from 1 to 2^32");
    }
    if (axis != 0 && (map.strides[axis - 1] % bulkChunkBytes != 0 || map.strides[axis - 1] >= 1ULL << 40)) {
        return refuse("stride", map.strides[axis - 1], "a multiple of 16 bytes below 2^40");
    }
    if (map.box[axis] == 0 || map.box[axis] > longestBox) {
        return refuse("box's size", map.box[axis], "from 1 to 256");
    }
    if (map.steps[axis] == 0 || map.steps[axis] > longestStep) {
        return refuse("step between elements", map.steps[axis], "from 1 to 8");
    }
    return {};
}

Result<> checkTensorBox(const TensorMap &map)
{
    constexpr std::uint64_t mostBytes = 228 * 1024;
    if (map.rowBytes() % bulkChunkBytes != 0) {
        return fail(
            ErrorCode::BadArgument,
            fmt::format("A row of the box has {} bytes, which is no multiple of 16.", map.rowBytes()));
    }
    if (map.rowBytes() > map.rowPitch()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("A row of the box has {} bytes, which is more than the swizzle's {}.",
                                map.rowBytes(), map.swizzleBytes),
                    "Use a narrower box, and several copies.");
    }
    if (const std::uint64_t bytes = map.rowCount() * map.rowBytes(); bytes > mostBytes) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The box has {}, which is more than shared memory.", bytesText(bytes)));
    }
    return {};
}

} // namespace

std::uint32_t sizeOf(TensorElement element)
{
    constexpr std::array sizes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    return sizes.at(static_cast<std::size_t>(element));
}

std::string swizzleText(std::uint32_t swizzleBytes)
{
    return swizzleBytes != 0 ? fmt::format("swizzled in {} bytes", swizzleBytes) : "not swizzled";
}

std::uint64_t TensorMap::rowCount() const
{
    std::uint64_t rows = 1;
    for (unsigned axis = 1; axis < rank; ++axis) {
        rows *= placesAlong(axis);
    }
    return rows;
}

Result<> TensorMap::check() const
{
    if (rank == 0 || rank > maxTensorRank) {
        return fail(ErrorCode::BadArgument, "A tensor has 1 to 5 axes.");
    }
    if (element > TensorElement::FlushedTf32) {
        return fail(ErrorCode::BadArgument,
                    "The type of the elements is none that compute capability 9.0 has.");
    }
    if (swizzleBytes != 0 && swizzleBytes != 32 && swizzleBytes != 64 && swizzleBytes != 128) {
        return fail(ErrorCode::BadArgument, "A swizzle spans 32, 64 or 128 bytes.");
    }
    if (fillsWithNan && element < TensorElement::Half) {
        return fail(ErrorCode::BadArgument, "Only a tensor of floats can be filled up with NaNs.");
    }
    for (unsigned axis = 0; axis < rank; ++axis) {
        WARPGLASS_TRY(checkTensorAxis(*this, axis));
    }
    return checkTensorBox(*this);
}

} // namespace warpglass
