#include "ui/results/Pasting.h"

#include "core/data/tables/Clipboard.h"
#include "core/data/tables/Table.h"

namespace warpglass::ui {
namespace {

/// The range as it lies in the one buffer that it begins in, unless the paste may reach beyond that buffer
/// or meets it in a layout that only the table knows.
std::optional<CellRange> rangeInBuffer(const BufferTable &table, const GridRange &range, const QString &text)
{
    const TableCell first = *table.cellAt(range.first);
    const Buffer &buffer = first.source->buffer;
    const std::size_t scalars = columnsOf(buffer.element).size();
    const qint64 leftmost = table.positionOf(buffer.name, 0, {})->column;
    const std::size_t width = table.isMatrix() ? buffer.shape.back() : 1;
    const bool hasNeighbours = std::cmp_less(width * scalars, table.columnCount());
    const bool mayLeave = text.contains('\t') || range.last.column != range.first.column;
    if ((hasNeighbours && mayLeave) || (table.isMatrix() && scalars > 1)) {
        return std::nullopt;
    }
    return CellRange{static_cast<std::size_t>(range.first.row),
                     static_cast<std::size_t>(range.first.column - leftmost),
                     static_cast<std::size_t>(range.last.row - range.first.row + 1),
                     static_cast<std::size_t>(range.last.column - range.first.column + 1), width};
}

void addEdit(EditsByBuffer &edits, const TableCell &cell, std::string value)
{
    edits[cell.source->buffer.name][{cell.element, cell.column->path}] = std::move(value);
}

Result<> checkCellCount(qint64 count)
{
    if (std::cmp_greater(count, maxClipboardCells)) {
        return fail(ErrorCode::BadArgument, "That is too many cells to paste.", "Import a file instead.");
    }
    return {};
}

/// The columns from a position to the right, as many as the text has.
std::vector<Column> columnsFrom(const BufferTable &table, GridPosition position, const QString &text)
{
    const qint64 end = position.column + text.trimmed().section('\n', 0, 0).count('\t') + 1;
    std::vector<Column> columns;
    for (; position.column < end && table.cellAt(position); ++position.column) {
        columns.push_back(*table.cellAt(position)->column);
    }
    return columns;
}

/// Puts the pasted row's values in the cells that lie where they do.
Result<> pasteRow(Table &pasted, const BufferTable &table, GridPosition start, EditsByBuffer &edits)
{
    std::vector<std::byte> scratch;
    for (std::size_t index = 0; index < pasted.width(); ++index) {
        const std::optional<TableCell> cell =
            table.cellAt({start.row, start.column + static_cast<qint64>(index)});
        // A copy has empty cells below the end of a shorter buffer.
        if (!cell && pasted.isEmpty(index)) {
            continue;
        }
        if (!cell) {
            return fail(ErrorCode::BadArgument, "The pasted values reach past the edge of the buffers.",
                        "Paste nearer to the start, or make the buffer larger.");
        }
        scratch.resize(cell->source->buffer.element.size);
        WARPGLASS_TRY(pasted.read(index, *cell->column, scratch.data()));
        addEdit(edits, *cell, cell->column->format(scratch.data()));
    }
    return {};
}

/// Gives every cell of the range the one value in `edits`.
Result<> spread(const BufferTable &table, const GridRange &range, EditsByBuffer &edits)
{
    WARPGLASS_TRY(checkCellCount(range.cellCount()));
    const std::string value = edits.begin()->second.begin()->second;
    for (qint64 row = range.first.row; row <= range.last.row; ++row) {
        for (qint64 column = range.first.column; column <= range.last.column; ++column) {
            if (const std::optional<TableCell> cell = table.cellAt({row, column})) {
                WARPGLASS_TRY(cell->accepts(QString::fromStdString(value)));
                addEdit(edits, *cell, value);
            }
        }
    }
    return {};
}

Result<EditsByBuffer> pasteCellByCell(Table &pasted, const BufferTable &table, const GridRange &range)
{
    EditsByBuffer edits;
    qint64 rows = 0;
    Result<bool> found;
    for (; (found = pasted.next()) && *found; ++rows) {
        WARPGLASS_TRY(checkCellCount((rows + 1) * static_cast<qint64>(pasted.width())));
        WARPGLASS_TRY(pasteRow(pasted, table, {range.first.row + rows, range.first.column}, edits));
    }
    WARPGLASS_TRY(found);
    WARPGLASS_TRY(pasted.finish());
    if (edits.empty()) {
        return fail(ErrorCode::BadArgument, "The clipboard holds no values.");
    }
    if (rows == 1 && pasted.width() == 1) {
        WARPGLASS_TRY(spread(table, range, edits));
    }
    return edits;
}

} // namespace

Result<EditsByBuffer> editsForPaste(const BufferTable &table, const GridRange &range, const QString &text,
                                    const TableRequest &request)
{
    const std::optional<TableCell> first = table.cellAt(range.first);
    if (!first) {
        return fail(ErrorCode::BadArgument, "The selection begins past the end of its buffer.");
    }
    const std::string bytes = text.toStdString();
    const auto inBuffer = rangeInBuffer(table, range, text);
    if (!inBuffer) {
        const std::vector<Column> columns = columnsFrom(table, range.first, text);
        Table pasted(bytes, TableOrigin::Clipboard, columns, request.options);
        auto edits = pasteCellByCell(pasted, table, range);
        if (request.preview) {
            *request.preview = pasted.preview();
        }
        return edits;
    }
    const Buffer &buffer = first->source->buffer;
    Result<CellEdits> cells = pasteCells(buffer, *inBuffer, bytes, request);
    WARPGLASS_TRY(cells);
    return EditsByBuffer{{buffer.name, std::move(*cells)}};
}

} // namespace warpglass::ui
