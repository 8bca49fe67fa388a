#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

/// A LaneAccess in four bytes: the number of a ShadowMemory's access, times 32, plus the lane. Accesses count
/// from 1.
using ShadowWord = std::uint32_t;

/// A shadow word for each cell of a region, at first 0.
///
/// Mostly a warp touches a row of 32 cells, lane by lane. Such a row is kept as the shadow word of its first
/// cell. Only the other rows take memory for each cell.
class ShadowPlane
{
public:
    /// What a row is summed up as if its cells have to be looked at.
    static constexpr ShadowWord mixed = 1;

    ShadowPlane() = default;
    explicit ShadowPlane(std::size_t cells);

    explicit operator bool() const { return m_rows != nullptr; }
    std::size_t rowCount() const { return m_rowCount; }

    ShadowWord at(std::size_t cell) const
    {
        const ShadowWord row = m_rows.get()[cell / warpSize];
        return row == mixed ? m_cells.get()[cell] : row + cell % warpSize * (row != 0 ? 1 : 0);
    }

    ShadowWord &row(std::size_t number) const { return m_rows.get()[number]; }

    /// These cells, to be read or written one by one.
    ShadowWord *cells(std::size_t first, unsigned count) const
    {
        for (const std::size_t number : {first / warpSize, (first + count - 1) / warpSize}) {
            if (row(number) != mixed) [[unlikely]] {
                expand(number);
            }
        }
        return m_cells.get() + first;
    }

private:
    struct Freeing
    {
        void operator()(ShadowWord *shadowWords) const { std::free(shadowWords); }
    };
    using ShadowWords = std::unique_ptr<ShadowWord, Freeing>;

    static ShadowWords zeros(std::size_t count);
    void expand(std::size_t number) const;

    std::size_t m_rowCount = 0;
    ShadowWords m_rows;
    ShadowWords m_cells;
};

} // namespace warpglass::analysis
