#include "ui/results/Pasting.h"

#include "core/base/Wording.h"
#include "core/data/tables/Table.h"

#include <fmt/format.h>

namespace warpglass::ui {
namespace {

/// The cells that a paste can go to.
class PasteTarget
{
public:
    PasteTarget(const BufferTable &table, const GridRange &range, const QString &text)
        : m_table(table)
        , m_corner(range.first)
        , m_buffer(table.cellAt(range.first)->source->buffer)
        , m_scalars(columnsOf(m_buffer.element))
        , m_tabCount(text.trimmed().section('\n', 0, 0).count('\t'))
    {
        const bool hasNeighbours = !table.isMatrix() && table.columnCount() > std::ssize(m_scalars);
        m_spansBuffers = hasNeighbours && (text.contains('\t') || range.last.column != range.first.column);
    }

    /// What the pasted columns are read as.
    std::vector<Column> columns() const
    {
        if (!m_spansBuffers && (!m_table.isMatrix() || m_scalars.size() == 1)) {
            const auto first =
                std::ranges::find(m_scalars, m_table.cellAt(m_corner)->column->path, &Column::path);
            return {first, m_scalars.end()};
        }
        std::vector<Column> columns;
        for (qint64 index = 0; index <= m_tabCount && cellAt(0, index, m_tabCount + 1); ++index) {
            columns.push_back(*cellAt(0, index, m_tabCount + 1)->column);
        }
        return columns;
    }

    /// Where a value of the pasted table goes. In a single column, that table is flattened row by row.
    std::optional<TableCell> cellAt(qint64 row, qint64 index, qint64 width) const
    {
        const bool isColumn =
            m_table.columnCount() == 1 || (!m_spansBuffers && !m_table.isMatrix() && m_scalars.size() == 1);
        const std::optional<TableCell> cell =
            isColumn ? m_table.cellAt({m_corner.row + row * width + index, m_corner.column})
                     : m_table.cellAt({m_corner.row + row, m_corner.column + index});
        return m_spansBuffers || (cell && &cell->source->buffer == &m_buffer) ? cell : std::nullopt;
    }

    std::string name() const { return m_spansBuffers ? "the buffers" : m_buffer.name; }

private:
    const BufferTable &m_table;
    GridPosition m_corner;
    const Buffer &m_buffer; ///< The one at the corner.
    std::vector<Column> m_scalars;
    qint64 m_tabCount; ///< In the first line.
    bool m_spansBuffers = false;
};

void addEdit(EditsByBuffer &edits, const TableCell &cell, std::string value)
{
    edits[cell.source->buffer.name][{cell.element, cell.column->path}] = std::move(value);
}

Result<> checkCellCount(qint64 count)
{
    if (std::cmp_less_equal(count, maxClipboardCells)) {
        return {};
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("The clipboard takes at most {}.", countText(maxClipboardCells, "cell")),
                "Import a file instead.");
}

Result<> pasteRow(Table &pasted, qint64 row, const PasteTarget &target, EditsByBuffer &edits)
{
    const auto width = static_cast<qint64>(pasted.width());
    WARPGLASS_TRY(checkCellCount((row + 1) * width));
    std::vector<std::byte> scratch;
    for (qint64 index = 0; index < width; ++index) {
        const std::optional<TableCell> cell = target.cellAt(row, index, width);
        // A copy has empty cells below the end of a shorter buffer.
        if (!cell && pasted.isEmpty(index)) {
            continue;
        }
        if (!cell) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("Row {} of the pasted values reaches past the edge of {}.", row + 1,
                                    target.name()),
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

Result<EditsByBuffer> pasteRows(Table &pasted, const PasteTarget &target)
{
    EditsByBuffer edits;
    Result<bool> found;
    for (qint64 row = 0; (found = pasted.next()) && *found; ++row) {
        WARPGLASS_TRY(pasteRow(pasted, row, target, edits));
    }
    WARPGLASS_TRY(found);
    WARPGLASS_TRY(pasted.finish());
    if (edits.empty()) {
        return fail(ErrorCode::BadArgument, "The clipboard holds no values.");
    }
    return edits;
}

} // namespace

Result<EditsByBuffer> editsForPaste(const BufferTable &table, const GridRange &range, const QString &text,
                                    const TableRequest &request)
{
    if (!table.cellAt(range.first)) {
        return fail(ErrorCode::BadArgument, "The selection begins past the end of its buffer.");
    }
    const PasteTarget target(table, range, text);
    const std::string bytes = text.toStdString();
    const std::vector<Column> columns = target.columns();
    Table pasted(bytes, TableOrigin::Clipboard, columns, request.options);
    Result<EditsByBuffer> edits = pasteRows(pasted, target);
    if (request.preview) {
        *request.preview = pasted.preview();
    }
    if (edits && pasted.width() == 1 && edits->begin()->second.size() == 1) {
        WARPGLASS_TRY(spread(table, range, *edits));
    }
    return edits;
}

} // namespace warpglass::ui
