#pragma once

#include "core/pictures/TraceIndices.h"

namespace warpglass::pictures {

/// Where the lanes of one access went: a row for each sector that they touched, or for each of the 32 banks.
class AccessMap
{
public:
    /// Bytes of a sector that lanes asked for, or a word of a bank.
    struct Piece
    {
        double start = 0; ///< As shares of the row.
        double length = 0;
        std::uint32_t lanes = 0;
        std::uint64_t offset = 0; ///< In bytes, as the access counts them.
        bool isLate = false;      ///< It waits for a pass that a better place would have saved.
    };

    struct Row
    {
        std::uint64_t number = 0; ///< Of the sector or the bank.
        std::vector<Piece> pieces;
    };

    explicit AccessMap(TracedAccess access = {});

    const TracedAccess &access() const { return m_access; }
    const std::vector<Row> &rows() const { return m_rows; }

    /// The place in rows() of the lane's first byte. Empty if the lane took no part.
    std::optional<std::size_t> rowOf(std::uint32_t lane) const;

    /// The index of the element at an offset. Empty for one before the array.
    std::optional<std::uint64_t> elementAt(std::uint64_t offset) const;

private:
    bool tookPart(std::uint32_t lane) const;
    std::uint64_t rowNumberAt(std::uint64_t offset) const;
    void addPieces(std::uint32_t lane);
    void spaceWords();

    TracedAccess m_access;
    std::vector<Row> m_rows;
};

/// The access of `thread`'s warp at the same site as `worst`. Null if the trace has none.
const TracedAccess *accessOf(const Trace &trace, const TracedAccess &worst, ThreadId thread);

} // namespace warpglass::pictures
