#pragma once

#include "ui/widgets/BufferTable.h"

#include <QPainter>
#include <QPalette>

namespace warpglass::ui {

/// Draws the parts of a DataGrid in the places that the grid gives it.
class GridPainter
{
public:
    /// Between a cell's text and its edge.
    static constexpr int padding = 8;

    GridPainter(QWidget &canvas, const QPalette &palette);

    void paintPlaceholder(const QString &text);
    void paintCell(const QRect &rect, const QString &text, CellMark mark, bool isSelected);
    void paintCursor(const QRect &cell, bool hasFocus);

    /// The background of the titles, which meet in a corner of this size.
    void paintHeaders(QSize corner);
    void paintRowTitle(const QRect &rect, const QString &title, bool beginsSlice);
    void paintColumnTitle(const QRect &rect, const QString &title);

private:
    void paintMark(const QRectF &cell, CellMark mark, const QColor &color);
    void paintText(const QRect &rect, const QString &text, QPalette::ColorRole role);

    QWidget &m_canvas;
    const QPalette &m_palette;
    QPainter m_painter;
};

} // namespace warpglass::ui
