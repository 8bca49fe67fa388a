#include "core/pictures/Drawing.h"

#include <algorithm>

namespace warpglass::pictures {

void Drawing::drawRing(Canvas &canvas, const QRectF &around) const
{
    if (around.isEmpty()) {
        return;
    }
    const double growth = std::max(1.0, (15 - std::min(around.width(), around.height())) / 2);
    const QRectF ring = around.adjusted(-growth, -growth, growth, growth);
    canvas.drawRect(ring, {.stroke = palette().base, .strokeWidth = 5}, 3);
    canvas.drawRect(ring, {.stroke = palette().text, .strokeWidth = 2.5}, 3);
}

void Drawing::drawLabel(Canvas &canvas, const QRectF &box, const QString &text, TextStyle style) const
{
    constexpr double ascentShare = 0.8;
    style.scale = std::min(
        {1.0, (box.width() - 2) / m_surface.widthOf(text), box.height() / (ascentShare * lineHeight())});
    if (style.scale >= m_surface.smallestTextScale) {
        canvas.drawText(box, text, style);
    }
}

void Drawing::drawCross(Canvas &canvas, const QRectF &square)
{
    const ShapeStyle style{.stroke = white, .strokeWidth = std::max(1.5, square.width() / 5)};
    canvas.drawLines({square.topLeft(), square.bottomRight()}, style);
    canvas.drawLines({square.topRight(), square.bottomLeft()}, style);
}

} // namespace warpglass::pictures
