#include "ui/widgets/GridPainter.h"

#include "ui/widgets/Icons.h"

#include <QWidget>

namespace warpglass::ui {
namespace {

Tone toneOf(CellMark mark)
{
    if (mark == CellMark::Wrong) {
        return Tone::Error;
    }
    return mark == CellMark::Edited || mark == CellMark::Read ? Tone::Warning : Tone::Info;
}

/// Without the lines that part it from its neighbours.
QRect insideOf(const QRect &cell)
{
    return cell.adjusted(0, 0, -1, -1);
}

} // namespace

GridPainter::GridPainter(QWidget &canvas, const QPalette &palette)
    : m_canvas(canvas)
    , m_palette(palette)
    , m_painter(&canvas)
{}

void GridPainter::paintPlaceholder(const QString &text)
{
    m_painter.setFont(QFont(m_canvas.window()->font().family()));
    m_painter.setPen(m_palette.placeholderText().color());
    m_painter.drawText(m_canvas.rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

void GridPainter::paintCell(const QRect &rect, const QString &text, CellMark mark, bool isSelected)
{
    const Colors &colors = Colors::of(m_palette);
    const QColor markColor = colors.tone(toneOf(mark));
    const float tint = mark == CellMark::Read ? 0.3F : 0.11F;
    QColor background = blend(m_palette.base().color(), markColor, mark == CellMark::None ? 0 : tint);
    if (isSelected) {
        background = blend(background, colors.accent, 0.18F);
    }
    m_painter.fillRect(rect, blend(background, colors.border, 0.55F));
    m_painter.fillRect(insideOf(rect), background);
    paintMark(insideOf(rect), mark, markColor);
    paintText(rect, text, QPalette::Text);
}

void GridPainter::paintCursor(const QRect &cell, bool hasFocus)
{
    const Colors &colors = Colors::of(m_palette);
    m_painter.setPen(
        QPen(hasFocus ? colors.accent : colors.muted, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    m_painter.setBrush(Qt::NoBrush);
    m_painter.drawRect(QRectF(insideOf(cell)).adjusted(1, 1, -1, -1));
}

void GridPainter::paintHeaders(QSize corner)
{
    m_painter.fillRect(0, 0, m_canvas.width(), corner.height(), m_palette.alternateBase());
    m_painter.fillRect(0, 0, corner.width(), m_canvas.height(), m_palette.alternateBase());
    m_painter.fillRect(0, corner.height() - 1, m_canvas.width(), 1, m_palette.mid());
}

void GridPainter::paintRowTitle(const QRect &rect, const QString &title, bool beginsSlice)
{
    paintText(rect, title, QPalette::PlaceholderText);
    if (beginsSlice) {
        m_painter.fillRect(0, rect.top() - 1, m_canvas.width(), 2, m_palette.placeholderText());
    }
}

void GridPainter::paintColumnTitle(const QRect &rect, const QString &title)
{
    m_painter.setFont(boldFont().resolve(m_canvas.font()));
    paintText(rect, title, QPalette::Text);
    m_painter.setFont(m_canvas.font());
}

/// Each mark has a shape of its own, so that it can be told without its colour.
void GridPainter::paintMark(const QRectF &cell, CellMark mark, const QColor &color)
{
    if (mark == CellMark::Changed) {
        m_painter.fillRect(QRectF(cell.topLeft(), QSizeF(2, cell.height())), color);
    } else if (mark == CellMark::Wrong) {
        paintGlyph(m_painter, Glyph::Close, QRectF(cell.left() + 1, cell.top(), 13, cell.height()), color);
    } else if (mark == CellMark::Read) {
        m_painter.setPen(QPen(color, 1.5));
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawRect(cell.adjusted(1, 1, -1, -1));
    } else if (mark == CellMark::Edited) {
        const QPointF corner = cell.topLeft();
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(color);
        m_painter.drawPolygon(QPolygonF({corner, corner + QPointF(8, 0), corner + QPointF(0, 8)}));
    }
}

void GridPainter::paintText(const QRect &rect, const QString &text, QPalette::ColorRole role)
{
    m_painter.setPen(m_palette.color(role));
    m_painter.drawText(rect.adjusted(0, 0, -padding, 0), Qt::AlignRight | Qt::AlignVCenter, text);
}

} // namespace warpglass::ui
