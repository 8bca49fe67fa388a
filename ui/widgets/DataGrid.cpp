#include "ui/widgets/DataGrid.h"

#include "ui/widgets/CellEditor.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/GridPainter.h"

#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QToolTip>

namespace warpglass::ui {

DataGrid::DataGrid()
    : m_rows(verticalScrollBar())
    , m_columns(horizontalScrollBar())
    , m_editor(new CellEditor(*this, viewport(),
                              [this](const QString &text) { return currentCell()->accepts(text); }))
{
    onEvents(this, {QEvent::FontChange}, [this] { setNumberStyle(m_style); });
    setFont(codeFont());
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    connect(m_editor, &CellEditor::valueEntered, this,
            [this](const QString &text) { emit cellEdited(*currentCell(), text); });
    connect(m_editor, &CellEditor::left, this, [this](GridPosition step) {
        if (m_current) {
            pick({m_current->row + step.row, m_current->column + step.column}, false);
        }
    });
}

void DataGrid::setTable(BufferTable table)
{
    const std::optional<TableCell> before = currentCell();
    const QString nameBefore = before ? before->name() : QString();
    m_table = std::move(table);
    const std::optional<TableCell> after = currentCell();
    if (!after || after->name() != nameBefore) {
        m_editor->cancel();
        m_current.reset();
    }
    m_anchor = clamped(m_anchor);
    m_widestText = 0;
    layOut();
}

void DataGrid::setPlaceholder(const QString &text)
{
    m_placeholder = text;
    viewport()->update();
}

void DataGrid::setNumberStyle(NumberStyle style)
{
    m_style = style;
    m_widestText = 0;
    layOut();
}

std::optional<GridRange> DataGrid::selection() const
{
    return m_current ? std::optional(GridRange::between(m_anchor, *m_current)) : std::nullopt;
}

std::optional<TableCell> DataGrid::currentCell() const
{
    return m_current ? m_table.cellAt(*m_current) : std::nullopt;
}

void DataGrid::setCurrent(std::optional<GridPosition> position)
{
    if (position == m_current) {
        return;
    }
    m_editor->cancel();
    m_current = position;
    if (position) {
        m_anchor = *position;
        revealCurrent();
    }
    viewport()->update();
}

void DataGrid::revealCurrent()
{
    // What comes into view may widen the columns, and so push the cell out again.
    GridPosition first;
    do {
        first = firstInView();
        m_rows.reveal(m_current->row);
        m_columns.reveal(m_current->column);
        layOut();
    } while (first != firstInView());
}

void DataGrid::scrollTo(GridPosition first)
{
    const QScopedValueRollback guard(m_isLayingOut, true);
    if (first != firstInView()) {
        m_editor->finish();
    }
    m_rows.scrollTo(first.row);
    m_columns.scrollTo(first.column);
    layOut();
}

QRect DataGrid::cellRect(GridPosition position) const
{
    return {m_gutterWidth + static_cast<int>(position.column - m_columns.first()) * m_columnWidth,
            static_cast<int>(position.row - m_rows.first() + 1) * rowHeight(), m_columnWidth, rowHeight()};
}

QSize DataGrid::sizeHint() const
{
    return {widthFor("0") * 10, rowHeight() * 8};
}

int DataGrid::rowHeight() const
{
    return fontMetrics().height() + 6;
}

int DataGrid::widthFor(const QString &text) const
{
    return static_cast<int>(static_cast<double>(text.size()) * QFontMetricsF(font()).horizontalAdvance('0'))
           + 2 * GridPainter::padding + 6;
}

GridPosition DataGrid::positionAt(QPoint point) const
{
    const auto steps = [](int pixels, int step) { return pixels < 0 ? -1 : pixels / step; };
    return {m_rows.first() + steps(point.y() - rowHeight(), rowHeight()),
            m_columns.first() + steps(point.x() - m_gutterWidth, m_columnWidth)};
}

GridPosition DataGrid::clamped(GridPosition position) const
{
    return {std::max<qint64>(0, std::min(position.row, m_table.rowCount() - 1)),
            std::max<qint64>(0, std::min(position.column, m_table.columnCount() - 1))};
}

void DataGrid::layOut()
{
    const QScopedValueRollback guard(m_isLayingOut, true);
    m_rows.setExtent(m_table.rowCount(), viewport()->height() / rowHeight() - 1);
    m_gutterWidth = widthFor(m_table.rowTitle(m_table.rowCount()));
    const int room = viewport()->width() - m_gutterWidth;
    m_widestText = std::max(m_widestText, widthFor("00"));
    const qint64 firstColumn = clamped(firstInView()).column;
    for (qint64 column = firstColumn;
         column < m_table.columnCount() && (column - firstColumn) * m_widestText < room; ++column) {
        m_widestText = std::max(m_widestText, widthFor(m_table.columnTitle(column)));
        for (qint64 row = m_rows.first(); row < m_rows.end(); ++row) {
            const std::optional<TableCell> cell = m_table.cellAt({row, column});
            m_widestText = std::max(m_widestText, cell ? widthFor(cell->text(m_style)) : 0);
        }
    }
    const auto evenShare = static_cast<int>(room / std::max<qint64>(m_table.columnCount(), 1));
    m_columnWidth = std::max(m_widestText, std::min(evenShare, widthFor("0") * 5));
    m_columns.setExtent(m_table.columnCount(), room / m_columnWidth);
    if (m_editor->isEditing()) {
        m_editor->setGeometry(cellRect(*m_current).adjusted(-1, -1, 1, 1));
    }
    viewport()->update();
}

void DataGrid::pick(GridPosition position, bool extend)
{
    if (m_table.isEmpty()) {
        return;
    }
    const GridPosition anchor = extend && m_current ? m_anchor : clamped(position);
    setCurrent(clamped(position));
    m_anchor = anchor;
    viewport()->update();
    emit cellPicked();
}

void DataGrid::paintEvent(QPaintEvent * /*event*/)
{
    GridPainter painter(*viewport(), palette());
    if (m_table.isEmpty()) {
        painter.paintPlaceholder(m_placeholder);
        return;
    }
    for (qint64 row = m_rows.first(); row < m_rows.end(); ++row) {
        for (qint64 column = m_columns.first(); column < m_columns.end(); ++column) {
            paintCell(painter, {row, column});
        }
    }
    paintHeaders(painter);
}

void DataGrid::paintCell(GridPainter &painter, GridPosition position) const
{
    if (const std::optional<TableCell> cell = m_table.cellAt(position)) {
        const bool isSelected = m_current && selection()->contains(position);
        painter.paintCell(cellRect(position), cell->text(m_style), cell->note().mark, isSelected);
        if (position == m_current) {
            painter.paintCursor(cellRect(position), hasFocus());
        }
    }
}

void DataGrid::paintHeaders(GridPainter &painter) const
{
    painter.paintHeaders({m_gutterWidth, rowHeight()});
    for (qint64 row = m_rows.first(); row < m_rows.end(); ++row) {
        const int top = cellRect({row, m_columns.first()}).top();
        painter.paintRowTitle({0, top, m_gutterWidth, rowHeight()}, m_table.rowTitle(row),
                              m_table.beginsSlice(row));
    }
    for (qint64 column = m_columns.first(); column < m_columns.end(); ++column) {
        const int left = cellRect({m_rows.first(), column}).left();
        painter.paintColumnTitle({left, 0, m_columnWidth, rowHeight()}, m_table.columnTitle(column));
    }
}

void DataGrid::resizeEvent(QResizeEvent * /*event*/)
{
    const bool showedCurrent =
        m_current && m_rows.shows(m_current->row) && m_columns.shows(m_current->column);
    layOut();
    if (showedCurrent) {
        revealCurrent();
    }
}

void DataGrid::scrollContentsBy(int /*dx*/, int /*dy*/)
{
    if (m_isLayingOut) {
        return;
    }
    m_editor->finish();
    m_rows.followBar();
    m_columns.followBar();
    layOut();
    emit scrolled();
}

std::optional<GridPosition> DataGrid::destinationOf(const QKeyEvent &key) const
{
    const auto [row, column] = m_current.value_or(firstInView());
    const bool far = key.modifiers().testFlag(Qt::ControlModifier);
    const qint64 nearStep = m_current ? 1 : 0;
    const qint64 step = far ? std::max(m_table.rowCount(), m_table.columnCount()) : nearStep;
    switch (key.key()) {
    case Qt::Key_Up:
        return GridPosition{row - step, column};
    case Qt::Key_Down:
        return GridPosition{row + step, column};
    case Qt::Key_Left:
        return GridPosition{row, column - step};
    case Qt::Key_Right:
        return GridPosition{row, column + step};
    case Qt::Key_PageUp:
        return GridPosition{row - m_rows.page(), column};
    case Qt::Key_PageDown:
        return GridPosition{row + m_rows.page(), column};
    case Qt::Key_Home:
        return GridPosition{far ? 0 : row, 0};
    case Qt::Key_End:
        return GridPosition{far ? m_table.rowCount() : row, m_table.columnCount()};
    default:
        return std::nullopt;
    }
}

void DataGrid::keyPressEvent(QKeyEvent *event)
{
    const QString typed = event->text();
    const bool isCommand = event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    if (const std::optional<GridPosition> destination = destinationOf(*event)) {
        pick(*destination, event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (event->matches(QKeySequence::SelectAll) && !m_table.isEmpty()) {
        pick({0, 0}, false);
        m_anchor = clamped({m_table.rowCount(), m_table.columnCount()});
    } else if (event->key() == Qt::Key_F2 || (!isCommand && typed == "\r")) {
        beginEdit(std::nullopt);
    } else if (!isCommand && !typed.isEmpty() && typed.front().isPrint()) {
        beginEdit(typed);
    } else {
        event->ignore();
    }
}

void DataGrid::mousePressEvent(QMouseEvent *event)
{
    const GridPosition position = positionAt(event->pos());
    const bool keepsSelection =
        event->button() == Qt::RightButton && m_current && selection()->contains(position);
    if (event->pos().y() >= rowHeight() && !keepsSelection) {
        pick(position, event->modifiers().testFlag(Qt::ShiftModifier));
    }
}

void DataGrid::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons().testFlag(Qt::LeftButton) && !m_editor->isEditing()) {
        pick(positionAt(event->pos()), true);
    }
}

void DataGrid::mouseDoubleClickEvent(QMouseEvent *event)
{
    mousePressEvent(event);
    beginEdit(std::nullopt);
}

bool DataGrid::viewportEvent(QEvent *event)
{
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto *help = static_cast<QHelpEvent *>(event);
    QString tip;
    if (const std::optional<TableCell> cell = m_table.cellAt(positionAt(help->pos()))) {
        tip = (cell->name() + " = " + cell->text(NumberStyle::Exact) + '\n' + cell->note().text).trimmed();
    }
    QToolTip::showText(help->globalPos(), plainToolTip(tip), viewport());
    return true;
}

void DataGrid::beginEdit(const std::optional<QString> &typed)
{
    if (m_editable && currentCell()) {
        revealCurrent();
        m_editor->begin(currentCell()->text(NumberStyle::Exact), typed);
        layOut();
    }
}

void DataGrid::finishEditsIn(const QWidget &window)
{
    for (CellEditor *editor : window.findChildren<CellEditor *>()) {
        editor->finish();
    }
}

} // namespace warpglass::ui
