#pragma once

#include "core/base/Error.h"

#include <array>
#include <cstdint>

namespace warpglass {

/// In the order of `CUtensorMapDataType`.
enum class TensorElement : std::uint8_t {
    UInt8,
    UInt16,
    UInt32,
    Int32,
    UInt64,
    Int64,
    Half,
    Float,
    Double,
    BFloat16,
    FlushedFloat,
    Tf32,
    FlushedTf32,
};

std::uint32_t sizeOf(TensorElement element);

constexpr std::uint32_t maxTensorRank = 5;

/// Asynchronous copies and `wgmma` move shared memory in chunks of this many bytes.
constexpr std::uint32_t bulkChunkBytes = 16;

/// Where a swizzle of 32, 64 or 128 bytes puts the byte at an offset in shared memory. It XORs the number of
/// the byte's 128-byte line, counted from `firstLine`, onto that of its chunk. A swizzle of 0 leaves it
/// there.
constexpr std::uint32_t swizzled(std::uint32_t offset, std::uint32_t swizzleBytes,
                                 std::uint32_t firstLine = 0)
{
    constexpr std::uint32_t lineBytes = 128;
    return swizzleBytes == 0 ? offset
                             : offset ^ (offset / lineBytes - firstLine) * bulkChunkBytes % swizzleBytes;
}

/// "swizzled in 128 bytes", or "not swizzled".
std::string swizzleText(std::uint32_t swizzleBytes);

/// What `cuTensorMapEncodeTiled` is told, apart from the tensor's address. The innermost axis comes first.
struct TensorMap
{
    std::array<std::uint64_t, maxTensorRank> sizes{};
    std::array<std::uint64_t, maxTensorRank - 1> strides{}; ///< In bytes, from the second axis on.
    std::array<std::uint32_t, maxTensorRank> box{};
    std::array<std::uint8_t, maxTensorRank> steps{1, 1, 1, 1, 1}; ///< The first is ignored.
    TensorElement element = TensorElement::Float;
    std::uint8_t rank = 0;
    std::uint8_t swizzleBytes = 0;
    bool fillsWithNan = false; ///< What a load gives outside the tensor, in place of zeros.

    std::uint32_t rowBytes() const { return box[0] * sizeOf(element); }
    /// In shared memory, a swizzled row takes the swizzle's whole span.
    std::uint32_t rowPitch() const { return swizzleBytes != 0 ? swizzleBytes : rowBytes(); }
    /// How many places the box has along an axis other than the first.
    std::uint32_t placesAlong(unsigned axis) const { return (box[axis] + steps[axis] - 1) / steps[axis]; }
    std::uint64_t rowCount() const;

    /// Fails for what the driver refuses.
    Result<> check() const;
};

/// The size of a `CUtensorMap`.
constexpr std::size_t tensorMapBytes = 128;

} // namespace warpglass
