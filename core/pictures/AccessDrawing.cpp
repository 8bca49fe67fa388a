#include "core/pictures/AccessDrawing.h"

#include "core/base/Wording.h"
#include "core/data/QtText.h"

#include <bit>

namespace warpglass::pictures {
namespace {

constexpr Color lateColor{0xffc23d};
constexpr Color lateOutline{0x5c3d00};

double wasteOf(const TracedAccess &access)
{
    return static_cast<double>(access.cost) / std::max(access.leastCost, 1U);
}

} // namespace

QString siteText(const TracedAccess &access)
{
    QString text = Drawing::tr("%1: atomic on %2");
    if (access.kind == AccessKind::Read) {
        text = Drawing::tr("%1: read of %2");
    } else if (access.kind == AccessKind::Write) {
        text = Drawing::tr("%1: write to %2");
    }
    return text.arg(qtText(capitalised(toText(access.location))), qtText(access.buffer));
}

bool isMoreWasteful(const TracedAccess &one, const TracedAccess &other)
{
    return wasteOf(one) > wasteOf(other);
}

void AccessDrawing::showAccess(AccessMap map, Dim3 grid, std::optional<std::uint32_t> lane,
                               const QString &caption)
{
    m_map = std::move(map);
    m_grid = grid;
    m_lane = lane;
    m_caption = caption;
}

Wording AccessDrawing::wording() const
{
    const TracedAccess &access = m_map.access();
    const QString whose =
        tr("%1, by warp %2 of block %3")
            .arg(siteText(access), QString::number(access.warp), indexText(m_grid, access.block));
    return {title(), whose, legend(), m_caption};
}

QRectF AccessDrawing::laneRect(std::uint32_t lane) const
{
    return parts().laneRect(lane);
}

void AccessDrawing::draw(Canvas &canvas) const
{
    const Parts places = parts();
    drawHeadings(canvas, places);
    for (std::size_t row = 0; row < m_map.rows().size(); ++row) {
        drawRow(canvas, places, row);
    }
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        drawLane(canvas, places, lane);
    }
    if (m_lane) {
        drawPickedLane(canvas, places);
    }
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        QRectF box = places.laneRect(lane);
        box.setHeight(places.lanes.height() / lanesPerWarp
                      - 1); // Unrounded, so that all numbers are one size.
        drawNumber(canvas, box, lane, lane, m_map.rowOf(lane).has_value());
    }
}

void AccessDrawing::drawPickedLane(Canvas &canvas, const Parts &places) const
{
    drawLane(canvas, places, *m_lane);
    drawRing(canvas, places.laneRect(*m_lane));
    for (std::size_t row = 0; row < m_map.rows().size(); ++row) {
        for (const AccessMap::Piece &piece : m_map.rows()[row].pieces) {
            if (hasLane(piece.lanes, *m_lane)) {
                drawRing(canvas, places.pieceRect(row, piece));
            }
        }
    }
}

std::optional<std::uint32_t> AccessDrawing::laneAt(const QPointF &point) const
{
    const Parts places = parts();
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        if (places.laneRect(lane).contains(point)) {
            return lane;
        }
    }
    for (std::size_t row = 0; row < m_map.rows().size(); ++row) {
        for (const AccessMap::Piece &piece : m_map.rows()[row].pieces) {
            if (places.pieceRect(row, piece).contains(point)) {
                return std::countr_zero(piece.lanes);
            }
        }
    }
    return std::nullopt;
}

std::uint32_t AccessDrawing::neighbour(int right, int down) const
{
    return m_lane ? std::clamp(static_cast<int>(*m_lane) + right + down, 0, int{lanesPerWarp} - 1) : 0;
}

QRectF AccessDrawing::Parts::laneRect(std::uint32_t lane) const
{
    const double height = lanes.height() / lanesPerWarp;
    const double top = std::round(lanes.top() + lane * height);
    return {lanes.left(), top, lanes.width(), std::round(lanes.top() + (lane + 1) * height) - top - 1};
}

QRectF AccessDrawing::Parts::rowRect(std::size_t row) const
{
    const double pitch = rows.height() / static_cast<double>(rowCount);
    const double height = std::min(pitch - std::max(1.0, pitch / 8), tallestRow);
    const double middle = rows.top() + (static_cast<double>(row) + 0.5) * pitch - 0.5;
    return {rows.left() + labelWidth, middle - height / 2, rows.width() - labelWidth, height};
}

QRectF AccessDrawing::Parts::pieceRect(std::size_t row, const AccessMap::Piece &piece) const
{
    const QRectF whole = rowRect(row);
    return {whole.left() + piece.start * whole.width(), whole.top(), piece.length * whole.width(),
            whole.height()};
}

AccessDrawing::Parts AccessDrawing::parts() const
{
    const QRectF whole = area().adjusted(2, lineHeight() + 2, -2, 0);
    const QString lastNumber = QString::number(m_map.rows().empty() ? 0 : m_map.rows().back().number);
    return {.lanes = {whole.topLeft(), QSizeF(2 * lineHeight(), whole.height())},
            .rows = whole.adjusted(whole.width() * 0.32, 0, 0, 0),
            .labelWidth = surface().widthOf(lastNumber) + 8.0,
            .rowCount = std::max<std::size_t>(m_map.rows().size(), 1),
            .tallestRow = 2.6 * lineHeight()};
}

QString AccessDrawing::title() const
{
    const TracedAccess &access = m_map.access();
    const QString cost = qtText(countText(access.cost, access.isShared ? "wavefront" : "sector"));
    return access.cost > access.leastCost ? tr("%1, where %2 would do").arg(cost).arg(access.leastCost)
                                          : tr("%1, the fewest possible").arg(cost);
}

QList<LegendEntry> AccessDrawing::legend() const
{
    const auto piece = [this](const QString &text, bool isLate) -> LegendEntry {
        return {text, [this, isLate](Canvas &canvas, const QRectF &place) {
                    drawPiece(canvas, place.adjusted(1, 1, -1, -1), colorOf(0), isLate);
                }};
    };
    if (m_map.access().isShared) {
        return {piece(tr("a word, with its index"), false), piece(tr("a word that must wait"), true)};
    }
    return {piece(tr("used, with its index"), false),
            {tr("moved but not used"), [this](Canvas &canvas, const QRectF &place) {
                 drawUnused(canvas, place.adjusted(1, 1, -1, -1));
             }}};
}

/// Neighbouring sectors take turns, so that the eye can follow the lanes to them.
Color AccessDrawing::colorOf(std::size_t row) const
{
    return row % 2 == 0 || m_map.access().isShared ? palette().accent : palette().builtin;
}

void AccessDrawing::drawHeadings(Canvas &canvas, const Parts &parts) const
{
    const Color muted = palette().muted;
    QRectF heading(parts.lanes.left(), parts.lanes.top() - lineHeight() - 3, parts.rows.left(), lineHeight());
    drawLabel(canvas, heading, tr("lane"), {muted, Qt::AlignLeft});
    heading.setRight(parts.rows.right());
    heading.setLeft(parts.rows.left());
    drawLabel(canvas, heading,
              m_map.access().isShared ? tr("bank, and its words one after another")
                                      : tr("sector, and its 32 bytes"),
              {muted, Qt::AlignLeft});
}

void AccessDrawing::drawLane(Canvas &canvas, const Parts &parts, std::uint32_t lane) const
{
    const std::optional<std::size_t> row = m_map.rowOf(lane);
    if (!row) {
        return;
    }
    const QRectF place = parts.laneRect(lane);
    const Color base = palette().base;
    const Color color = colorOf(*row);
    canvas.drawLink({place.right(), place.center().y()},
                    {parts.rows.left(), parts.rowRect(*row).center().y()},
                    lane == m_lane ? ShapeStyle{.stroke = palette().text, .strokeWidth = 3}
                                   : ShapeStyle{.stroke = mix(base, color, 0.8), .strokeWidth = 1.6});
    canvas.fillRect(place, mix(base, color, 0.3));
}

/// Where a column is too dense for a number at each place, every other place gets one.
void AccessDrawing::drawNumber(Canvas &canvas, const QRectF &box, std::size_t place, std::uint64_t number,
                               bool isUsed) const
{
    const bool isDense = box.height() < 0.7 * lineHeight();
    if (isDense && place % 2 != 0) {
        return;
    }
    const double growth = isDense ? box.height() / 4 : 0;
    const Color faint = mix(palette().base, palette().muted, 0.7);
    drawLabel(canvas, box.adjusted(0, -growth, 0, growth), QString::number(number),
              {isUsed ? palette().text : faint});
}

void AccessDrawing::drawRow(Canvas &canvas, const Parts &parts, std::size_t row) const
{
    const AccessMap::Row &content = m_map.rows()[row];
    const QRectF place = parts.rowRect(row);
    const QRectF label(parts.rows.left(), place.top(), parts.labelWidth, place.height());
    drawNumber(canvas, label, row, content.number, !content.pieces.empty());
    if (m_map.access().isShared) {
        canvas.fillRect(place, palette().window);
    } else {
        drawUnused(canvas, place);
    }
    for (const AccessMap::Piece &piece : content.pieces) {
        const QRectF box = parts.pieceRect(row, piece);
        drawPiece(canvas, box, colorOf(row), piece.isLate);
        if (const std::optional<std::uint64_t> element = m_map.elementAt(piece.offset)) {
            drawLabel(canvas, box, QString::number(*element),
                      {piece.isLate ? textColorOn(lateColor) : palette().text});
        }
    }
}

void AccessDrawing::drawUnused(Canvas &canvas, const QRectF &place) const
{
    constexpr int hatchPitch = 8;
    const ShapeStyle style{.stroke = mix(palette().base, palette().muted, 0.45)};
    for (int along = hatchPitch; along < place.width() + place.height(); along += hatchPitch) {
        const double pastBottom = std::max(along - place.height(), 0.0);
        const double pastRight = std::max(along - place.width(), 0.0);
        canvas.drawLines({place.topLeft() + QPointF(pastBottom, along - pastBottom),
                          place.topLeft() + QPointF(along - pastRight, pastRight)},
                         style);
    }
    canvas.drawRect(place, style, 0);
}

/// A word that waits is round, so that it differs by more than its colour.
void AccessDrawing::drawPiece(Canvas &canvas, const QRectF &place, Color color, bool isLate) const
{
    const double radius = isLate ? std::min(place.width(), place.height()) / 2 : 0;
    canvas.drawRect(place,
                    isLate ? ShapeStyle{lateColor, lateOutline}
                           : ShapeStyle{mix(palette().base, color, 0.3), color},
                    radius);
}

} // namespace warpglass::pictures
