#pragma once

#include "core/pictures/Drawing.h"

#include <QPainter>

namespace warpglass::ui {

/// With the widget's font and colours.
pictures::Surface surfaceOf(const QWidget &widget, const QRectF &area);

/// Text is in the font that the painter has when this is made.
class PainterCanvas : public pictures::Canvas
{
public:
    explicit PainterCanvas(QPainter &painter);

    void drawRect(const QRectF &rect, const pictures::ShapeStyle &style, double cornerRadius) override;
    void drawLines(const QList<QPointF> &points, const pictures::ShapeStyle &style) override;
    void drawLink(const QPointF &from, const QPointF &to, const pictures::ShapeStyle &style) override;
    void drawText(const QRectF &box, const QString &text, const pictures::TextStyle &style) override;

private:
    void setStyle(const pictures::ShapeStyle &style);

    QPainter &m_painter;
    QFont m_font;
};

} // namespace warpglass::ui
