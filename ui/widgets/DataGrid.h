#pragma once

#include "ui/widgets/BufferTable.h"
#include "ui/widgets/ScrollAxis.h"

#include <QAbstractScrollArea>

namespace warpglass::ui {

class CellEditor;
class GridPainter;

/// Shows a BufferTable, and lets the user pick and retype its cells.
///
/// It keeps nothing for a row or a cell, and formats only what is in view. A QTableView cannot do that:
/// its headers hold a record for each section, and count pixels in an int.
class DataGrid : public QAbstractScrollArea
{
    Q_OBJECT

public:
    DataGrid();

    /// Keeps the place, the selection and any edit in progress, as far as the new table has them.
    void setTable(BufferTable table);
    const BufferTable &table() const { return m_table; }

    /// What to say in place of an empty table.
    void setPlaceholder(const QString &text);

    void setEditable(bool editable) { m_editable = editable; }
    void setNumberStyle(NumberStyle style);

    /// Empty if no cell is picked.
    std::optional<GridRange> selection() const;
    std::optional<TableCell> currentCell() const;

    /// Picks a cell, or none, and brings it into view. It emits nothing.
    void setCurrent(std::optional<GridPosition> position);

    GridPosition firstInView() const { return {m_rows.first(), m_columns.first()}; }

    /// Goes as near as it can. It does not emit scrolled(), so two grids of unlike size can follow each
    /// other.
    void scrollTo(GridPosition first);

    /// Takes any value that is still being typed, before a command that should see it.
    static void finishEditsIn(const QWidget &window);

    /// In the viewport's coordinates. The cell must be in view.
    QRect cellRect(GridPosition position) const;

    QSize sizeHint() const override;

signals:
    /// The user moved to another cell.
    void cellPicked();
    void scrolled();

    /// The user typed a value that suits the cell. The table does not change until it is set anew.
    void cellEdited(const warpglass::ui::TableCell &cell, const QString &text);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    int rowHeight() const;
    int widthFor(const QString &text) const;
    GridPosition positionAt(QPoint point) const;
    GridPosition clamped(GridPosition position) const;
    std::optional<GridPosition> destinationOf(const QKeyEvent &key) const;
    void layOut();
    void revealCurrent();
    void pick(GridPosition position, bool extend);

    void paintCell(GridPainter &painter, GridPosition position) const;
    void paintHeaders(GridPainter &painter) const;

    void beginEdit(const std::optional<QString> &typed);

    BufferTable m_table;
    QString m_placeholder;
    NumberStyle m_style = NumberStyle::Exact;
    bool m_editable = false;

    ScrollAxis m_rows;
    ScrollAxis m_columns;
    int m_gutterWidth = 0;
    int m_widestText = 0; ///< It only grows while the user scrolls, so that columns do not jitter.
    int m_columnWidth = 1;
    bool m_isLayingOut = false;

    std::optional<GridPosition> m_current;
    GridPosition m_anchor; ///< The corner of the selection opposite m_current.
    CellEditor *m_editor;
};

} // namespace warpglass::ui
