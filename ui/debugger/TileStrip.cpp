#include "ui/debugger/TileStrip.h"

#include "ui/widgets/Controls.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace warpglass::ui {
namespace {

constexpr int tilesPerRow = 16;

/// What one tile, or several, do.
QString doingText(const LaneView &tile, bool isOne)
{
    const QString line = qtText(toText(tile.location));
    const QString waits = isOne ? TileStrip::tr("waits") : TileStrip::tr("wait");
    switch (tile.state) {
    case LaneState::Active:
        return (isOne ? TileStrip::tr("runs %1") : TileStrip::tr("run %1")).arg(line);
    case LaneState::Diverged:
        return TileStrip::tr("%1 at %2").arg(waits).arg(line);
    case LaneState::AtBarrier:
        return TileStrip::tr("%1 at the barrier on %2").arg(waits).arg(line);
    case LaneState::AtCollective:
        return TileStrip::tr("%1 for other lanes at %2").arg(waits).arg(line);
    case LaneState::Finished:
        return isOne ? TileStrip::tr("has finished") : TileStrip::tr("have finished");
    case LaneState::Absent:
        break;
    }
    return isOne ? TileStrip::tr("has not begun") : TileStrip::tr("have not begun");
}

} // namespace

TileStrip::TileStrip(QString noun)
    : m_noun(std::move(noun))
{
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void TileStrip::setTiles(std::vector<LaneView> tiles, int current)
{
    m_tiles = std::move(tiles);
    m_current = current;
    setAccessibleDescription(summary());
    updateGeometry();
    update();
}

QString TileStrip::summary() const
{
    std::map<std::pair<LaneState, SourceLocation>, int> counts;
    for (const LaneView &tile : m_tiles) {
        ++counts[{tile.state, tile.location}];
    }
    QStringList parts;
    for (const auto &[kind, number] : counts) {
        parts.append(QString("%1 %2").arg(number).arg(doingText({kind.first, kind.second}, number == 1)));
    }
    return parts.join(", ");
}

int TileStrip::tileHeight() const
{
    return fontMetrics().height() * 2;
}

QRect TileStrip::tileRect(int tile) const
{
    const int column = tile % tilesPerRow;
    const int left = column * width() / tilesPerRow;
    return {left, tile / tilesPerRow * tileHeight(), (column + 1) * width() / tilesPerRow - left,
            tileHeight()};
}

QSize TileStrip::sizeHint() const
{
    const int rows = std::max((count() + tilesPerRow - 1) / tilesPerRow, 1);
    return {tilesPerRow * fontMetrics().horizontalAdvance("000"), rows * tileHeight()};
}

void TileStrip::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int tile = 0; tile < count(); ++tile) {
        paintTile(painter, tile);
    }
}

void TileStrip::paintTile(QPainter &painter, int tile) const
{
    const Colors &colors = Colors::of(palette());
    const LaneView &view = m_tiles[tile];
    const QRectF box = QRectF(tileRect(tile)).adjusted(1.5, 1.5, -1.5, -1.5);
    const bool isActive = view.state == LaneState::Active;
    const bool isWaiting = !isActive && view.location.line != 0;
    const QColor base = palette().base().color();
    const QColor background = isActive ? colors.accent : blend(base, colors.warning, isWaiting ? 0.14F : 0);
    const QColor edge = isWaiting ? colors.warning : colors.border;
    painter.setBrush(background);
    painter.setPen(tile == m_current ? QPen(palette().text().color(), hasFocus() ? 3 : 2)
                                     : QPen(isActive ? background : edge));
    painter.drawRoundedRect(box, 3, 3);
    if (view.state == LaneState::AtBarrier) {
        painter.fillRect(QRectF(box.left() + 2, box.bottom() - 4, box.width() - 4, 3), colors.warning);
    }

    const QRectF upper(box.topLeft(), QSizeF(box.width(), box.height() * 0.46));
    const QRectF lower(upper.bottomLeft(), QSizeF(box.width(), box.height() * 0.46));
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.75);
    painter.setFont(small);
    painter.setPen(isActive ? textColorOn(background) : colors.muted);
    painter.drawText(upper, Qt::AlignCenter, QString::number(tile));
    if (view.state == LaneState::Finished) {
        paintGlyph(painter, Glyph::Tick, lower, colors.muted);
    } else if (view.location.line != 0) {
        painter.setFont(boldFont().resolve(view.location.line < 100 ? font() : small));
        painter.setPen(textColorOn(background));
        painter.drawText(lower, Qt::AlignCenter | Qt::TextDontClip, QString::number(view.location.line));
    }
}

std::optional<int> TileStrip::tileAt(QPoint point) const
{
    const int tile = point.y() / tileHeight() * tilesPerRow + point.x() * tilesPerRow / width();
    return rect().contains(point) && tile < count() ? std::optional(tile) : std::nullopt;
}

void TileStrip::mousePressEvent(QMouseEvent *event)
{
    if (const std::optional<int> tile = tileAt(event->pos())) {
        emit picked(*tile);
    }
}

void TileStrip::keyPressEvent(QKeyEvent *event)
{
    const QMap<int, int> distances{
        {Qt::Key_Left, -1}, {Qt::Key_Right, 1}, {Qt::Key_Up, -tilesPerRow}, {Qt::Key_Down, tilesPerRow}};
    const int tile = m_current + distances.value(event->key());
    if (tile != m_current && tile >= 0 && tile < count()) {
        emit picked(tile);
    } else {
        QWidget::keyPressEvent(event);
    }
}

bool TileStrip::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto *help = static_cast<QHelpEvent *>(event);
    const std::optional<int> tile = tileAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       tile ? QString("%1 %2 %3.").arg(m_noun).arg(*tile).arg(doingText(m_tiles[*tile], true))
                            : QString(),
                       this);
    return true;
}

} // namespace warpglass::ui
