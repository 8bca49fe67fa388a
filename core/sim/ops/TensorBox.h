#pragma once

#include "core/sim/memory/Descriptors.h"
#include "core/sim/run/AsyncOperation.h"

namespace warpglass::sim {

/// The box that a tensor copy moves: where its rows are in the tensor, and its chunks in shared memory.
class TensorBox
{
public:
    using Corner = std::array<std::int32_t, maxTensorRank>;

    TensorBox(const TensorDescriptor &tensor, const Corner &corner);

    /// What lies within the tensor. A store goes on to the end of a row's last chunk, as on a GPU.
    std::vector<AsyncSpan> spansInTensor(AccessKind kind) const;

    /// All of the box, row by row, if it begins at this shared address.
    std::vector<AsyncSpan> spansInShared(std::uint64_t start) const;

    /// What a load brings, from the bytes of spansInTensor().
    std::vector<std::byte> filledUp(std::span<const std::byte> inside) const;

    /// What a store writes, from the bytes of spansInShared().
    std::vector<std::byte> clipped(std::span<const std::byte> whole) const;

    MatrixLayout layoutAt(std::uint64_t start) const;

private:
    /// The bytes of each row that lie within the tensor, from `lead` on.
    std::uint32_t insideBytes(AccessKind kind) const;

    TensorMap m_map;
    std::int64_t m_left = 0;  ///< The box's first column, in bytes.
    std::uint32_t m_lead = 0; ///< The bytes of each row that lie before the tensor.
    std::vector<std::optional<std::uint64_t>>
        m_rows; ///< The address of column 0, if the tensor has that row.
};

} // namespace warpglass::sim
