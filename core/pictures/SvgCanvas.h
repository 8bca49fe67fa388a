#pragma once

#include "core/pictures/Drawing.h"

#include <string>

namespace warpglass::pictures {

/// For a page, whose reader's fonts are unknown. Text is taken to be as wide as in the widest common one.
Surface pageSurface(const QRectF &area);

/// Writes an `<svg>` element to stand in a page. It has no ids, so any number of them can.
class SvgCanvas : public Canvas
{
public:
    void drawRect(const QRectF &rect, const ShapeStyle &style, double cornerRadius) override;
    void drawLines(const QList<QPointF> &points, const ShapeStyle &style) override;
    void drawLink(const QPointF &from, const QPointF &to, const ShapeStyle &style) override;
    void drawText(const QRectF &box, const QString &text, const TextStyle &style) override;

    /// What the pointer is told over a part of the picture.
    void addToolTip(const QRectF &rect, const QString &text);

    /// All that was drawn, from the origin on. `label` is for screen readers.
    std::string finish(double width, const QString &label);

private:
    void addPath(const std::string &path, const ShapeStyle &style);
    void endPath();

    std::string m_elements;
    double m_bottom = 0;

    // Shapes that follow each other in one style share an element, which keeps a picture of many tiles small.
    std::string m_path;
    std::string m_pathAttributes;
};

/// "#1f62d6".
std::string cssOf(Color color);

} // namespace warpglass::pictures
