#include "ui/widgets/BufferTable.h"

#include "ui/widgets/Controls.h"

#include <cmath>
#include <cstring>

namespace warpglass::ui {
namespace {

/// ".x", "[2]" or nothing: what follows an element to name one of its scalars.
QString suffixOf(const Column &column)
{
    const bool isField = !column.path.empty() && !column.path.starts_with('[');
    return (isField ? "." : "") + qtText(column.path);
}

} // namespace

GridRange GridRange::between(GridPosition one, GridPosition other)
{
    return {{std::min(one.row, other.row), std::min(one.column, other.column)},
            {std::max(one.row, other.row), std::max(one.column, other.column)}};
}

bool GridRange::contains(GridPosition position) const
{
    return position.row >= first.row && position.row <= last.row && position.column >= first.column
           && position.column <= last.column;
}

QString TableCell::text(NumberStyle style) const
{
    if (isUnset(source->buffer, element, *column)) {
        return qtText(unsetText);
    }
    const std::byte *bytes = source->buffer.at(element);
    if (style == NumberStyle::Rounded && isFloating(column->scalar)) {
        const double number = loadNumber(column->scalar, bytes + column->offset);
        const QString exact = text(NumberStyle::Exact);
        const QString rounded =
            std::abs(number) >= 1000 ? QString::number(number, 'f', 0) : QString::number(number, 'g', 4);
        return rounded.size() < exact.size() ? rounded : exact;
    }
    if (style != NumberStyle::Hexadecimal) {
        return qtText(column->format(bytes));
    }
    const std::size_t size = sizeOf(column->scalar);
    qulonglong bits = 0;
    std::memcpy(&bits, bytes + column->offset, size);
    return QString("0x%1").arg(bits, static_cast<int>(2 * size), 16, QChar('0'));
}

CellNote TableCell::note() const
{
    return source->annotate ? source->annotate(element, *column) : CellNote();
}

QString TableCell::name() const
{
    return qtText(source->buffer.name) + '[' + QString::number(element) + ']' + suffixOf(*column);
}

Result<> TableCell::accepts(const QString &text) const
{
    std::vector<std::byte> scratch(source->buffer.element.size);
    return column->parse(text.toStdString(), scratch.data());
}

BufferTable::BufferTable(std::vector<TableSource> sources)
    : m_sources(std::move(sources))
    , m_isMatrix(m_sources.size() == 1 && m_sources.front().buffer.shape.size() >= 2)
{
    for (std::size_t index = 0; index < m_sources.size(); ++index) {
        const Buffer &buffer = m_sources[index].buffer;
        for (Column &column : columnsOf(buffer.element)) {
            m_columns.push_back({index, std::move(column)});
        }
        m_rowCount = std::max(m_rowCount, static_cast<qint64>(buffer.count()));
    }
    if (m_isMatrix && m_rowCount > 0) {
        const std::vector<std::size_t> &shape = m_sources.front().buffer.shape;
        m_elementsPerRow = static_cast<qint64>(shape.back());
        m_rowsPerSlice = shape.size() > 2 ? static_cast<qint64>(shape[shape.size() - 2]) : 0;
        m_rowCount /= m_elementsPerRow;
    }
}

bool BufferTable::hasFloats() const
{
    return std::ranges::any_of(m_columns,
                               [](const SourceColumn &shown) { return isFloating(shown.column.scalar); });
}

QString BufferTable::rowTitle(qint64 row) const
{
    if (m_rowsPerSlice > 0) {
        return QString("%1, %2").arg(row / m_rowsPerSlice).arg(row % m_rowsPerSlice);
    }
    return QString::number(row);
}

QString BufferTable::columnTitle(qint64 column) const
{
    const SourceColumn &shown = m_columns[column % std::ssize(m_columns)];
    if (m_sources.size() == 1 && !m_isMatrix && !shown.column.path.empty()) {
        return qtText(shown.column.path);
    }
    const QString owner = m_isMatrix ? QString::number(column / std::ssize(m_columns))
                                     : qtText(m_sources[shown.source].buffer.name);
    return owner + suffixOf(shown.column);
}

bool BufferTable::beginsSlice(qint64 row) const
{
    return m_rowsPerSlice > 0 && row > 0 && row % m_rowsPerSlice == 0;
}

std::optional<TableCell> BufferTable::cellAt(GridPosition position) const
{
    if (!GridRange{{0, 0}, {rowCount() - 1, columnCount() - 1}}.contains(position)) {
        return std::nullopt;
    }
    const SourceColumn &shown = m_columns[position.column % std::ssize(m_columns)];
    const TableSource &source = m_sources[shown.source];
    const std::size_t element = position.row * m_elementsPerRow + position.column / std::ssize(m_columns);
    if (element >= source.buffer.count()) {
        return std::nullopt;
    }
    return TableCell{&source, element, &shown.column};
}

std::optional<GridPosition> BufferTable::positionOf(const std::string &buffer, std::size_t element,
                                                    const std::string &path) const
{
    std::optional<qint64> found;
    for (qint64 index = 0; index < std::ssize(m_columns); ++index) {
        const Buffer &owner = m_sources[m_columns[index].source].buffer;
        const bool holdsElement = owner.name == buffer && element < owner.count();
        if (holdsElement && (!found || m_columns[index].column.path == path)) {
            found = index;
        }
    }
    if (!found) {
        return std::nullopt;
    }
    const auto flat = static_cast<qint64>(element);
    return GridPosition{flat / m_elementsPerRow, flat % m_elementsPerRow * std::ssize(m_columns) + *found};
}

QString BufferTable::tabSeparated(const GridRange &range, NumberStyle style) const
{
    QString text;
    for (qint64 row = range.first.row; row <= range.last.row; ++row) {
        for (qint64 column = range.first.column; column <= range.last.column; ++column) {
            if (const std::optional<TableCell> cell = cellAt({row, column})) {
                text += cell->text(style);
            }
            text += column == range.last.column ? '\n' : '\t';
        }
    }
    return text;
}

} // namespace warpglass::ui
