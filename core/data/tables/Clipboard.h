#pragma once

#include "core/data/Cell.h"
#include "core/data/tables/TableReading.h"
#include "core/model/Buffer.h"

namespace warpglass {

/// A block of cells in the table that a buffer shows as. A struct has a row for each element and a column
/// for each of its Columns. Plain numbers have `width` elements to a row.
struct CellRange
{
    std::size_t row = 0;
    std::size_t column = 0;
    std::size_t rowCount = 1;
    std::size_t columnCount = 1;
    std::size_t width = 1;
};

/// No more cells than a spreadsheet has rows are copied or pasted at once.
constexpr std::size_t maxClipboardCells = 1 << 20;

/// The edits that put a table's text at the top left of `range`; a single value fills the range.
/// Fails, naming row and column, if any value does not fit. In a single column, a table flattens row by row.
Result<CellEdits> pasteCells(const Buffer &buffer, const CellRange &range, std::string_view text,
                             const TableRequest &request = {});

} // namespace warpglass
