#include "core/pictures/TileLayout.h"

#include "core/base/Multiples.h"

#include <algorithm>
#include <cmath>

namespace warpglass::pictures {
namespace {

/// The side of the largest squares of which so many fit.
double roomFor(std::uint64_t columns, std::uint64_t rows, const QRectF &area)
{
    return std::min(area.width() / static_cast<double>(columns), area.height() / static_cast<double>(rows));
}

/// Of those that make the tiles largest, the most.
std::uint64_t suitableColumns(std::uint64_t count, const QRectF &area, int largestTile)
{
    std::uint64_t best = 1;
    double bestSide = 0;
    for (std::uint64_t power = 1; power < 2 * count; power *= 2) {
        const std::uint64_t columns = std::min(power, count);
        const double side =
            std::min<double>(roomFor(columns, divideRoundingUp(count, columns), area), largestTile);
        if (side >= bestSide) {
            best = columns;
            bestSide = side;
        }
    }
    return best;
}

} // namespace

TileLayout::TileLayout(std::uint64_t count, std::uint64_t columns, const QRectF &area, TileSizes sizes)
    : m_count(count)
{
    if (count == 0 || area.width() < sizes.smallest || area.height() < sizes.smallest) {
        return;
    }
    m_columns = columns == 0 ? suitableColumns(count, area, sizes.largest) : std::min(columns, count);
    const std::uint64_t rows = divideRoundingUp(count, m_columns);
    m_patchWidth = divideRoundingUp(m_columns, static_cast<std::uint64_t>(area.width() / sizes.smallest));
    m_patchHeight = divideRoundingUp(rows, static_cast<std::uint64_t>(area.height() / sizes.smallest));
    m_tileColumns = divideRoundingUp(m_columns, m_patchWidth);
    m_tileRows = divideRoundingUp(rows, m_patchHeight);
    m_tileSize = std::min(static_cast<int>(roomFor(m_tileColumns, m_tileRows, area)), sizes.largest);
    m_corner = {std::round(area.center().x() - bounds().width() / 2), std::round(area.top())};
}

QRectF TileLayout::bounds() const
{
    return {m_corner,
            QSizeF(static_cast<double>(m_tileColumns), static_cast<double>(m_tileRows)) * m_tileSize};
}

std::size_t TileLayout::tileOf(std::uint64_t item) const
{
    return item / m_columns / m_patchHeight * m_tileColumns + item % m_columns / m_patchWidth;
}

QRectF TileLayout::tileRect(std::size_t tile) const
{
    if (tile >= tileCount()) {
        return {};
    }
    const std::size_t row = tile / m_tileColumns;
    const QPointF place(static_cast<double>(tile % m_tileColumns), static_cast<double>(row));
    return {m_corner + place * m_tileSize, QSizeF(m_tileSize, m_tileSize)};
}

std::optional<std::uint64_t> TileLayout::firstItemOf(std::size_t tile) const
{
    const std::uint64_t item =
        tile / m_tileColumns * m_patchHeight * m_columns + tile % m_tileColumns * m_patchWidth;
    return item < m_count ? std::optional(item) : std::nullopt;
}

std::optional<std::uint64_t> TileLayout::itemAt(const QPointF &point) const
{
    if (!bounds().contains(point)) {
        return std::nullopt;
    }
    const QPointF place = (point - m_corner) / m_tileSize;
    const std::size_t column = std::min(static_cast<std::size_t>(place.x()), m_tileColumns - 1);
    const std::size_t row = std::min(static_cast<std::size_t>(place.y()), m_tileRows - 1);
    return firstItemOf(row * m_tileColumns + column);
}

} // namespace warpglass::pictures
