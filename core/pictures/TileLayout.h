#pragma once

#include <QRectF>

#include <cstdint>
#include <optional>

namespace warpglass::pictures {

/// Lays out numbered items as square tiles, row after row. Where they would be too small, a tile stands for
/// a patch of neighbours, so that any number of items fits.
class TileLayout
{
public:
    struct TileSizes
    {
        int smallest = 1;
        int largest = 1;
    };

    /// With 0 `columns`, it takes the power of two that suits the area. The tiles begin at the area's top.
    TileLayout(std::uint64_t count, std::uint64_t columns, const QRectF &area, TileSizes sizes);

    std::uint64_t columns() const { return m_columns; }
    std::uint64_t itemsPerTile() const { return m_patchWidth * m_patchHeight; }
    int tileSize() const { return m_tileSize; }
    QRectF bounds() const;

    /// Tiles are numbered row after row too.
    std::size_t tileCount() const { return m_tileColumns * m_tileRows; }
    std::size_t tileOf(std::uint64_t item) const;
    QRectF tileRect(std::size_t tile) const;

    /// The item in the tile's top left corner. Empty for the tiles that fill up the last row.
    std::optional<std::uint64_t> firstItemOf(std::size_t tile) const;
    std::optional<std::uint64_t> itemAt(const QPointF &point) const;

private:
    std::uint64_t m_count = 0;
    std::uint64_t m_columns = 1;
    std::uint64_t m_patchWidth = 1;
    std::uint64_t m_patchHeight = 1;
    std::size_t m_tileColumns = 0;
    std::size_t m_tileRows = 0;
    int m_tileSize = 1;
    QPointF m_corner;
};

} // namespace warpglass::pictures
