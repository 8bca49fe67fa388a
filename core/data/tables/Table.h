#pragma once

#include "core/data/tables/Ambiguities.h"

#include <map>

namespace warpglass {

/// The rows of values in a table's text. It leaves out only what is certainly no value, and fails on
/// anything that could be read in two ways.
class Table
{
public:
    /// `columns` are those that the values are for. A header that names them all decides their order.
    Table(std::string_view text, TableOrigin origin, const std::vector<Column> &columns,
          const TableOptions &options);

    /// Moves to the next row of values, if there is one. Fails if it is not as wide as the first.
    Result<bool> next();

    /// Of the values in a row. Known after the first next().
    std::size_t width() const { return m_layout.places.size(); }

    bool isEmpty(std::size_t index) const { return m_rows.cellAt(m_layout.places[index]).empty(); }

    /// Reads a value of the present row into an element.
    Result<> read(std::size_t index, const Column &column, std::byte *element);

    /// Fails if, with all rows seen, the table has turned out to be ambiguous.
    Result<> finish();

    /// How it has been read so far, and what could settle the last failure.
    TablePreview preview() const;

    std::size_t remainingBytes() const { return m_rows.remainingBytes(); }

private:
    Result<bool> skipToValues();
    void noteGap();
    Result<> checkGap();
    Result<> checkRow();
    std::vector<TableChoice> choicesFor(std::string_view cell, std::size_t place) const;
    std::vector<TableChoice> decimalChoices() const;
    TableChoice headerChoice() const;
    tl::unexpected<Error> refuse(TableProblem problem);
    TableReading reading() const;

    const std::vector<Column> &m_columns;
    TableOptions m_options;
    TableText m_source;
    RowReader m_rows;
    CellReader m_cells;
    TableLayout m_layout;
    std::vector<std::unique_ptr<Ambiguity>> m_ambiguities;
    std::vector<TableChoice> m_choices;
    std::size_t m_firstRow = 0;
    std::size_t m_rowsRead = 0;
    std::size_t m_commentRows = 0;
    std::size_t m_emptyRows = 0;

    // Since the last row of values, the first row that would be a missing one if another follows.
    std::optional<std::size_t> m_emptyRow;
    std::optional<std::size_t> m_blankRow;
    std::optional<std::size_t> m_quotedEmptyRow; ///< That one is missing even at the end.
    bool m_gapHasComment = false;

    std::map<std::pair<std::size_t, std::size_t>, std::string> m_firstValues; ///< By row and place.
};

} // namespace warpglass
