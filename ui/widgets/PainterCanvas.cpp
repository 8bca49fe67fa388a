#include "ui/widgets/PainterCanvas.h"

#include "ui/widgets/Theme.h"

#include <QPainterPath>
#include <QWidget>

namespace warpglass::ui {

pictures::Surface surfaceOf(const QWidget &widget, const QRectF &area)
{
    constexpr double smallestReadablePoints = 6.5;
    return {.area = area,
            .palette = paletteOf(widget.palette()),
            .lineHeight = static_cast<double>(widget.fontMetrics().height()),
            .smallestTextScale = smallestReadablePoints / widget.font().pointSizeF(),
            .widthOf = [metrics = QFontMetricsF(widget.font())](const QString &text) {
                return metrics.horizontalAdvance(text);
            }};
}

PainterCanvas::PainterCanvas(QPainter &painter)
    : m_painter(painter)
    , m_font(painter.font())
{
    painter.setRenderHint(QPainter::Antialiasing);
}

void PainterCanvas::drawRect(const QRectF &rect, const pictures::ShapeStyle &style, double cornerRadius)
{
    // A picture may have 100,000 tiles, and whole pixels are far quicker to fill.
    if (const QRect pixels = rect.toRect(); !style.stroke && cornerRadius == 0 && QRectF(pixels) == rect) {
        m_painter.fillRect(pixels, qtColor(*style.fill));
        return;
    }
    setStyle(style);
    m_painter.drawRoundedRect(rect, cornerRadius, cornerRadius);
}

void PainterCanvas::drawLines(const QList<QPointF> &points, const pictures::ShapeStyle &style)
{
    setStyle(style);
    if (style.fill) {
        m_painter.drawPolygon(points);
    } else {
        m_painter.drawPolyline(points);
    }
}

void PainterCanvas::drawLink(const QPointF &from, const QPointF &to, const pictures::ShapeStyle &style)
{
    const double middle = (from.x() + to.x()) / 2;
    QPainterPath curve(from);
    curve.cubicTo({middle, from.y()}, {middle, to.y()}, to);
    setStyle(style);
    m_painter.drawPath(curve);
}

void PainterCanvas::drawText(const QRectF &box, const QString &text, const pictures::TextStyle &style)
{
    QFont font = m_font;
    font.setPointSizeF(m_font.pointSizeF() * style.scale);
    font.setBold(style.isBold);
    m_painter.setFont(font);
    m_painter.setPen(qtColor(style.color));
    m_painter.drawText(box, static_cast<int>(style.alignment | Qt::AlignVCenter) | Qt::TextDontClip, text);
    m_painter.setFont(m_font);
}

void PainterCanvas::setStyle(const pictures::ShapeStyle &style)
{
    const Qt::PenStyle line = style.isDashed ? Qt::DotLine : Qt::SolidLine;
    m_painter.setPen(style.stroke ? QPen(qtColor(*style.stroke), style.strokeWidth, line, Qt::RoundCap)
                                  : QPen(Qt::NoPen));
    m_painter.setBrush(style.fill ? QBrush(qtColor(*style.fill)) : QBrush());
}

} // namespace warpglass::ui
