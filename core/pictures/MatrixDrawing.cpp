#include "core/pictures/MatrixDrawing.h"

#include "core/data/QtText.h"
#include "core/model/TensorMap.h"

namespace warpglass::pictures {

namespace {

/// A swizzle repeats after 8.
constexpr std::size_t mostTileRows = 16;
constexpr std::uint32_t banksPerChunk = bulkChunkBytes / bankBytes;
constexpr std::uint32_t chunksPerLine = 8;
constexpr std::uint32_t lanesPerQuad = 4;

} // namespace

void MatrixDrawing::setLayout(MatrixLayout layout)
{
    m_layout = std::move(layout);
    m_picked.reset();
}

std::size_t MatrixDrawing::shownRows() const
{
    return isFragment() ? m_layout.rows : std::min<std::size_t>(m_layout.rows, mostTileRows);
}

QRectF MatrixDrawing::cellRect(std::size_t cell) const
{
    const QRectF room = area().adjusted(1.5 * lineHeight(), lineHeight(), 0, 0);
    const double width = std::min(room.width() / m_layout.columns, 3 * lineHeight());
    const double height = std::min(room.height() / static_cast<double>(shownRows()), 2 * lineHeight());
    const std::size_t row = cell / m_layout.columns;
    return {room.left() + width * static_cast<double>(cell % m_layout.columns),
            room.top() + height * static_cast<double>(row), width, height};
}

std::optional<std::size_t> MatrixDrawing::cellAt(const QPointF &point) const
{
    for (std::size_t cell = 0; cell < cellCount(); ++cell) {
        if (cellRect(cell).contains(point)) {
            return cell;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> MatrixDrawing::neighbour(int right, int down) const
{
    const std::int64_t next =
        m_picked ? static_cast<std::int64_t>(*m_picked) + right + down * std::int64_t{m_layout.columns} : 0;
    return next >= 0 && std::cmp_less(next, cellCount()) ? std::optional<std::size_t>(next) : m_picked;
}

std::uint32_t MatrixDrawing::holderOf(std::size_t cell) const
{
    const std::uint32_t place = m_layout.places[cell];
    return isFragment() ? place / m_layout.elementsPerLane() : place / bulkChunkBytes % chunksPerLine;
}

Color MatrixDrawing::colorOf(std::uint32_t holder) const
{
    if (isFragment()) {
        return categoryColor(holder % lanesPerQuad);
    }
    return holder < categoryCount ? categoryColor(holder) : palette().muted;
}

Wording MatrixDrawing::wording() const
{
    if (m_layout.places.empty()) {
        return {};
    }
    QString subtitle =
        isFragment()
            ? tr("%1 × %2 elements, each with the lane that holds it.")
            : tr("%1 rows of %2 chunks of 16 bytes, each with its place among the 8 that span the banks.");
    subtitle = subtitle.arg(m_layout.rows).arg(m_layout.columns);
    if (shownRows() < m_layout.rows) {
        subtitle += tr(" These are the first %1 rows.").arg(shownRows());
    }
    return {qtText(m_layout.name), subtitle, {}, caption()};
}

QString MatrixDrawing::caption() const
{
    if (!m_picked) {
        return isFragment() ? tr("Pick an element to see all that its lane holds.")
                            : tr("Pick a chunk to see which others share its banks.");
    }
    const std::uint32_t place = m_layout.places[*m_picked];
    const std::uint32_t holder = holderOf(*m_picked);
    const std::size_t row = *m_picked / m_layout.columns;
    const std::size_t column = *m_picked % m_layout.columns;
    if (isFragment()) {
        return tr("Row %1, column %2 is element %3 of lane %4.")
            .arg(row)
            .arg(column)
            .arg(place % m_layout.elementsPerLane())
            .arg(holder);
    }
    return tr("Chunk %1 of row %2 lies at byte %3 of shared memory, in banks %4 to %5.")
        .arg(column)
        .arg(row)
        .arg(place)
        .arg(holder * banksPerChunk)
        .arg((holder + 1) * banksPerChunk - 1);
}

void MatrixDrawing::drawHeadings(Canvas &canvas) const
{
    const TextStyle style{.color = palette().muted};
    for (std::size_t column = 0; column < m_layout.columns; ++column) {
        const QRectF cell = cellRect(column);
        drawLabel(canvas, {cell.left(), area().top(), cell.width(), lineHeight()}, QString::number(column),
                  style);
    }
    for (std::size_t row = 0; row < shownRows(); ++row) {
        const QRectF cell = cellRect(row * m_layout.columns);
        drawLabel(canvas, {area().left(), cell.top(), cell.left() - area().left(), cell.height()},
                  QString::number(row), style);
    }
}

void MatrixDrawing::draw(Canvas &canvas) const
{
    if (m_layout.places.empty()) {
        return;
    }
    drawHeadings(canvas);
    for (std::size_t cell = 0; cell < cellCount(); ++cell) {
        const std::uint32_t holder = holderOf(cell);
        const bool isFaded = m_picked && holderOf(*m_picked) != holder;
        const Color color = mix(palette().base, colorOf(holder), isFaded ? 0.25 : 1);
        const QRectF place = cellRect(cell).adjusted(0, 0, -1, -1);
        canvas.fillRect(place, color);
        drawLabel(canvas, place, QString::number(holder), {textColorOn(color)});
    }
    if (m_picked) {
        drawRing(canvas, cellRect(*m_picked).adjusted(0, 0, -1, -1));
    }
}

} // namespace warpglass::pictures
