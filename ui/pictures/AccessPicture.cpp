#include "ui/pictures/AccessPicture.h"

#include "core/base/Wording.h"
#include "ui/widgets/Controls.h"

#include <QPainter>
#include <QPainterPath>

#include <bit>

namespace warpglass::ui {
namespace {

constexpr QRgb lateColor = 0xffc23d;
constexpr QRgb lateOutline = 0x5c3d00;

QPainterPath curveBetween(const QPointF &from, const QPointF &to)
{
    const double middle = (from.x() + to.x()) / 2;
    QPainterPath curve(from);
    curve.cubicTo({middle, from.y()}, {middle, to.y()}, to);
    return curve;
}

} // namespace

AccessPicture::AccessPicture()
{
    setAccessibleName(tr("Picture of a warp's access"));
}

void AccessPicture::showAccess(AccessMap map, std::optional<std::uint32_t> lane, const QString &whose,
                               const QString &caption)
{
    m_map = std::move(map);
    m_lane = lane;
    setWords({title(), whose, legend(), caption});
}

QRectF AccessPicture::laneRect(std::uint32_t lane) const
{
    return parts().laneRect(lane);
}

void AccessPicture::draw(QPainter &painter) const
{
    const Parts places = parts();
    paintHeadings(painter, places);
    for (std::size_t row = 0; row < m_map.rows().size(); ++row) {
        paintRow(painter, places, row);
    }
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        paintLane(painter, places, lane);
    }
    if (m_lane) {
        paintPickedLane(painter, places);
    }
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        QRectF box = places.laneRect(lane);
        box.setHeight(places.lanes.height() / lanesPerWarp
                      - 1); // Unrounded, so that all numbers are one size.
        paintNumber(painter, box, lane, lane, m_map.rowOf(lane).has_value());
    }
}

void AccessPicture::paintPickedLane(QPainter &painter, const Parts &places) const
{
    paintLane(painter, places, *m_lane);
    paintRing(painter, places.laneRect(*m_lane));
    for (std::size_t row = 0; row < m_map.rows().size(); ++row) {
        for (const AccessMap::Piece &piece : m_map.rows()[row].pieces) {
            if (hasLane(piece.lanes, *m_lane)) {
                paintRing(painter, places.pieceRect(row, piece));
            }
        }
    }
}

void AccessPicture::pickAt(const QPointF &point)
{
    const Parts places = parts();
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        if (places.laneRect(lane).contains(point)) {
            emit lanePicked(lane);
            return;
        }
    }
    for (std::size_t row = 0; row < m_map.rows().size(); ++row) {
        for (const AccessMap::Piece &piece : m_map.rows()[row].pieces) {
            if (places.pieceRect(row, piece).contains(point)) {
                emit lanePicked(std::countr_zero(piece.lanes));
                return;
            }
        }
    }
}

void AccessPicture::step(int right, int down)
{
    emit lanePicked(m_lane ? std::clamp(static_cast<int>(*m_lane) + right + down, 0, int{lanesPerWarp} - 1)
                           : 0);
}

QRectF AccessPicture::Parts::laneRect(std::uint32_t lane) const
{
    const double height = lanes.height() / lanesPerWarp;
    const double top = std::round(lanes.top() + lane * height);
    return {lanes.left(), top, lanes.width(), std::round(lanes.top() + (lane + 1) * height) - top - 1};
}

QRectF AccessPicture::Parts::rowRect(std::size_t row) const
{
    const double pitch = rows.height() / static_cast<double>(rowCount);
    const double height = std::min(pitch - std::max(1.0, pitch / 8), tallestRow);
    const double middle = rows.top() + (static_cast<double>(row) + 0.5) * pitch - 0.5;
    return {rows.left() + labelWidth, middle - height / 2, rows.width() - labelWidth, height};
}

QRectF AccessPicture::Parts::pieceRect(std::size_t row, const AccessMap::Piece &piece) const
{
    const QRectF whole = rowRect(row);
    return {whole.left() + piece.start * whole.width(), whole.top(), piece.length * whole.width(),
            whole.height()};
}

AccessPicture::Parts AccessPicture::parts() const
{
    const QRectF whole = area().adjusted(2, lineHeight() + 2, -2, 0);
    const QString lastNumber = QString::number(m_map.rows().empty() ? 0 : m_map.rows().back().number);
    return {.lanes = {whole.topLeft(), QSizeF(2 * lineHeight(), whole.height())},
            .rows = whole.adjusted(whole.width() * 0.32, 0, 0, 0),
            .labelWidth = fontMetrics().horizontalAdvance(lastNumber) + 8.0,
            .rowCount = std::max<std::size_t>(m_map.rows().size(), 1),
            .tallestRow = 2.6 * lineHeight()};
}

QString AccessPicture::title() const
{
    const TracedAccess &access = m_map.access();
    const QString cost = qtText(countText(access.cost, access.isShared ? "wavefront" : "sector"));
    return access.cost > access.leastCost ? tr("%1, where %2 would do").arg(cost).arg(access.leastCost)
                                          : tr("%1, the fewest possible").arg(cost);
}

QList<Picture::LegendEntry> AccessPicture::legend() const
{
    const auto piece = [this](const QString &text, bool isLate) -> LegendEntry {
        return {text, [this, isLate](QPainter &painter, const QRectF &place) {
                    paintPiece(painter, place.adjusted(1, 1, -1, -1), colorOf(0), isLate);
                }};
    };
    if (m_map.access().isShared) {
        return {piece(tr("a word, with its index"), false), piece(tr("a word that must wait"), true)};
    }
    return {piece(tr("used, with its index"), false),
            {tr("moved but not used"), [this](QPainter &painter, const QRectF &place) {
                 paintUnused(painter, place.adjusted(1, 1, -1, -1));
             }}};
}

/// Neighbouring sectors take turns, so that the eye can follow the lanes to them.
QColor AccessPicture::colorOf(std::size_t row) const
{
    const Colors &colors = Colors::of(palette());
    return row % 2 == 0 || m_map.access().isShared ? colors.accent : colors.builtin;
}

void AccessPicture::paintHeadings(QPainter &painter, const Parts &parts) const
{
    const QColor muted = palette().placeholderText().color();
    QRectF heading(parts.lanes.left(), parts.lanes.top() - lineHeight() - 3, parts.rows.left(), lineHeight());
    paintLabel(painter, heading, tr("lane"), muted, Qt::AlignLeft);
    heading.setRight(parts.rows.right());
    heading.setLeft(parts.rows.left());
    paintLabel(painter, heading,
               m_map.access().isShared ? tr("bank, and its words one after another")
                                       : tr("sector, and its 32 bytes"),
               muted, Qt::AlignLeft);
}

void AccessPicture::paintLane(QPainter &painter, const Parts &parts, std::uint32_t lane) const
{
    const std::optional<std::size_t> row = m_map.rowOf(lane);
    if (!row) {
        return;
    }
    const QRectF place = parts.laneRect(lane);
    const QColor base = palette().base().color();
    const QColor color = colorOf(*row);
    painter.strokePath(curveBetween({place.right(), place.center().y()},
                                    {parts.rows.left(), parts.rowRect(*row).center().y()}),
                       lane == m_lane ? QPen(palette().text(), 3) : QPen(blend(base, color, 0.8F), 1.6));
    painter.fillRect(place, blend(base, color, 0.3F));
}

/// Where a column is too dense for a number at each place, every other place gets one.
void AccessPicture::paintNumber(QPainter &painter, const QRectF &box, std::size_t place, std::uint64_t number,
                                bool isUsed) const
{
    const bool isDense = box.height() < 0.7 * lineHeight();
    if (isDense && place % 2 != 0) {
        return;
    }
    const double growth = isDense ? box.height() / 4 : 0;
    const QColor faint = blend(palette().base().color(), palette().placeholderText().color(), 0.7F);
    paintLabel(painter, box.adjusted(0, -growth, 0, growth), QString::number(number),
               isUsed ? palette().text().color() : faint);
}

void AccessPicture::paintRow(QPainter &painter, const Parts &parts, std::size_t row) const
{
    const AccessMap::Row &content = m_map.rows()[row];
    const QRectF place = parts.rowRect(row);
    const QRectF label(parts.rows.left(), place.top(), parts.labelWidth, place.height());
    paintNumber(painter, label, row, content.number, !content.pieces.empty());
    if (m_map.access().isShared) {
        painter.fillRect(place, palette().window());
    } else {
        paintUnused(painter, place);
    }
    for (const AccessMap::Piece &piece : content.pieces) {
        const QRectF box = parts.pieceRect(row, piece);
        paintPiece(painter, box, colorOf(row), piece.isLate);
        if (const std::optional<std::uint64_t> element = m_map.elementAt(piece.offset)) {
            paintLabel(painter, box, QString::number(*element),
                       piece.isLate ? textColorOn(lateColor) : palette().text().color());
        }
    }
}

void AccessPicture::paintUnused(QPainter &painter, const QRectF &place) const
{
    const QColor line = blend(palette().base().color(), palette().placeholderText().color(), 0.45F);
    painter.setPen(line);
    painter.setBrush(QBrush(line, Qt::BDiagPattern));
    painter.drawRect(place);
}

/// A word that waits is round, so that it differs by more than its colour.
void AccessPicture::paintPiece(QPainter &painter, const QRectF &place, const QColor &color, bool isLate) const
{
    const double radius = isLate ? std::min(place.width(), place.height()) / 2 : 0;
    painter.setPen(isLate ? QColor(lateOutline) : color);
    painter.setBrush(isLate ? QColor(lateColor) : blend(palette().base().color(), color, 0.3F));
    painter.drawRoundedRect(place, radius, radius);
}

} // namespace warpglass::ui
