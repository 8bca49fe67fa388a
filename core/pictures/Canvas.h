#pragma once

#include "core/pictures/Palette.h"

#include <QList>
#include <QRectF>
#include <QString>

#include <optional>

/// The pictures of a run. Each is drawn once, on a Canvas: the window's paints, and a page's writes SVG.
namespace warpglass::pictures {

struct ShapeStyle
{
    std::optional<Color> fill;
    std::optional<Color> stroke;
    double strokeWidth = 1;
    bool isDashed = false;
};

struct TextStyle
{
    Color color;
    Qt::AlignmentFlag alignment = Qt::AlignHCenter; ///< Vertically, text is always centred.
    bool isBold = false;
    double scale = 1; ///< Of the normal size.
};

class Canvas
{
public:
    virtual ~Canvas() = default;

    virtual void drawRect(const QRectF &rect, const ShapeStyle &style, double cornerRadius) = 0;

    /// With a fill, it is closed.
    virtual void drawLines(const QList<QPointF> &points, const ShapeStyle &style) = 0;

    /// A curve that is level at both ends.
    virtual void drawLink(const QPointF &from, const QPointF &to, const ShapeStyle &style) = 0;

    /// One line, which is not clipped to the box.
    virtual void drawText(const QRectF &box, const QString &text, const TextStyle &style) = 0;

    void fillRect(const QRectF &rect, Color color) { drawRect(rect, {.fill = color}, 0); }

    void drawCircle(const QPointF &centre, double radius, const ShapeStyle &style)
    {
        drawRect({centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)}, style, radius);
    }
};

} // namespace warpglass::pictures
