#pragma once

#include "core/data/tables/TableOptions.h"

#include <algorithm>
#include <memory>
#include <vector>

struct csv_parser; // NOLINT(readability-identifier-naming): libcsv's

namespace warpglass {

enum class RowKind {
    Filled,
    Empty, ///< It has cells, but nothing in them: `,,` or `""`.
    Blank, ///< Not even a separator.
    Comment,
};

/// Splits a table's text into rows of cells.
class RowReader
{
public:
    RowReader(std::string_view text, Separator separator);
    RowReader(const RowReader &) = delete;
    RowReader &operator=(const RowReader &) = delete;
    ~RowReader();

    /// Moves to the next row, if there is one. Fails on a quote that is never closed.
    Result<bool> next();

    /// The same, past any row that is not filled.
    Result<bool> nextFilled();

    RowKind kind() const { return m_kind; }

    /// Without quotes and stray spaces, and without the empty cells at the end. Valid until next().
    const std::vector<std::string_view> &cells() const { return m_cells; }

    /// Empty beyond the last.
    std::string_view cellAt(std::size_t place) const { return place < m_cells.size() ? m_cells[place] : ""; }

    /// With the empty cells at the end.
    std::size_t writtenCells() const { return m_writtenCells; }

    /// The row's first line, as it is written.
    std::string_view line() const { return m_line; }

    /// Whether the first cell is in quotes and some other is not, which is how R writes a row's name.
    bool quotesLabel() const;

    /// As an editor or a spreadsheet numbers it.
    std::size_t number() const { return m_number; }

    std::size_t remainingBytes() const { return m_rest.size(); }

private:
    std::string_view takeLine();
    bool framesComment();
    void split(std::string_view line);
    Result<> splitQuoted(std::string_view line);
    void addCell(std::string_view cell);

    std::string_view m_rest;
    Separator m_separator;
    char m_lineEnd;
    std::unique_ptr<csv_parser> m_parser;
    std::vector<std::string> m_unquoted;
    std::vector<std::string_view> m_cells;
    std::string_view m_line;
    RowKind m_kind = RowKind::Blank;
    std::size_t m_number = 0;
    std::size_t m_writtenCells = 0;
    bool m_isInFrame = false;
    bool m_rowEnded = false;
};

template <class Cells>
std::size_t leadingEmptyCells(const Cells &cells)
{
    return std::ranges::find_if_not(cells, std::ranges::empty) - cells.begin();
}

/// The separator that the first rows of numbers use.
Separator findSeparator(std::string_view text);

} // namespace warpglass
