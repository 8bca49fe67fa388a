#include "core/data/tables/Clipboard.h"

#include "core/base/Wording.h"
#include "core/data/files/Formats.h"
#include "core/data/tables/Table.h"
#include "core/data/values/Fill.h"

#include <fmt/format.h>

#include <array>

namespace warpglass {
namespace {

Result<> checkCellCount(std::uint64_t count)
{
    if (count <= maxClipboardCells) {
        return {};
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("The clipboard takes at most {}.", countText(maxClipboardCells, "cell")),
                "Import or export a file instead.");
}

/// The table that a buffer shows as. Its cells are numbered row by row, which is their order in memory.
struct Sheet
{
    std::vector<Column> columns;
    std::size_t width = 1;
    std::size_t cellCount = 0;

    static Result<Sheet> of(const Buffer &buffer, const CellRange &range)
    {
        auto columns = requireColumns(buffer.element);
        WARPGLASS_TRY(columns);
        const std::size_t perElement = columns->size();
        return Sheet{std::move(*columns), perElement > 1 ? perElement : std::max<std::size_t>(range.width, 1),
                     perElement * buffer.count()};
    }

    const Column &columnOf(std::size_t cell) const { return columns[cell % columns.size()]; }
    std::size_t elementOf(std::size_t cell) const { return cell / columns.size(); }
};

/// Gives all of a range the value that its first cell has in `edits`.
Result<> spread(const Sheet &sheet, const CellRange &range, std::span<std::byte> scratch, CellEdits &edits)
{
    WARPGLASS_TRY(checkCellCount(volumeOf(std::array{range.rowCount, range.columnCount})));
    const std::string value = edits.begin()->second;
    for (std::size_t index = 0; index < range.rowCount * range.columnCount; ++index) {
        const std::size_t cell =
            (range.row + index / range.columnCount) * sheet.width + range.column + index % range.columnCount;
        if (cell < sheet.cellCount) {
            WARPGLASS_TRY(sheet.columnOf(cell).parse(value, scratch.data()));
            edits[{sheet.elementOf(cell), sheet.columnOf(cell).path}] = value;
        }
    }
    return {};
}

Result<CellEdits> readEdits(Table &table, const Sheet &sheet, const Buffer &buffer, const CellRange &range)
{
    std::vector<std::byte> scratch(buffer.element.size);
    CellEdits edits;
    Result<bool> found;
    for (std::size_t row = 0; (found = table.next()) && *found; ++row) {
        const std::size_t first = sheet.width == 1 ? range.row + row * table.width()
                                                   : (range.row + row) * sheet.width + range.column;
        if ((sheet.width > 1 && range.column + table.width() > sheet.width)
            || first + table.width() > sheet.cellCount) {
            return fail(
                ErrorCode::BadArgument,
                fmt::format("Row {} of the pasted values reaches past the edge of {}.", row + 1, buffer.name),
                "Paste nearer to the start, or make the buffer larger.");
        }
        WARPGLASS_TRY(checkCellCount(edits.size() + table.width()));
        for (std::size_t index = 0; index < table.width(); ++index) {
            const Column &column = sheet.columnOf(first + index);
            WARPGLASS_TRY(table.read(index, column, scratch.data()));
            edits[{sheet.elementOf(first + index), column.path}] = column.format(scratch.data());
        }
    }
    WARPGLASS_TRY(found);
    WARPGLASS_TRY(table.finish());
    if (edits.empty()) {
        return fail(ErrorCode::BadArgument, "The clipboard holds no values.");
    }
    if (edits.size() == 1) {
        WARPGLASS_TRY(spread(sheet, range, scratch, edits));
    }
    return edits;
}

} // namespace

Result<CellEdits> pasteCells(const Buffer &buffer, const CellRange &range, std::string_view text,
                             const TableRequest &request)
{
    const auto sheet = Sheet::of(buffer, range);
    WARPGLASS_TRY(sheet);
    const std::vector<Column> targets(sheet->columns.begin()
                                          + static_cast<std::ptrdiff_t>(range.column % sheet->columns.size()),
                                      sheet->columns.end());
    Table table(text, TableOrigin::Clipboard, targets, request.options);
    auto edits = readEdits(table, *sheet, buffer, range);
    if (request.preview) {
        *request.preview = table.preview();
    }
    return edits;
}

} // namespace warpglass
