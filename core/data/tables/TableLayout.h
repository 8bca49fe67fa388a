#pragma once

#include "core/data/tables/CellReader.h"
#include "core/data/tables/TableReading.h"

namespace warpglass {

/// Where a table's text comes from, which says what to expect of it.
enum class TableOrigin { File, TsvFile, Clipboard };

struct TableText
{
    std::string_view text;
    TableOrigin origin = TableOrigin::File;
    Separator separator = Separator::None;
};

/// Why a table cannot be read, and the options that would settle it, if any would.
struct TableProblem
{
    Error error;
    std::vector<TableChoice> choices;
};

/// Where a table's values are, as its first rows tell. Rows count from 1, and places in a row from 0.
struct TableLayout
{
    std::size_t startRow = 0;        ///< No row before it holds values.
    std::size_t rowsAbove = 0;       ///< As the option `header` counts them.
    std::size_t cellCount = 0;       ///< Of each row. 0 if there are no values.
    std::size_t margin = 0;          ///< Empty columns to the left of the table.
    std::size_t labels = 0;          ///< The columns after those that name the rows.
    std::vector<std::size_t> places; ///< Which cells of a row are its values.
    bool isMatchedByName = false;
    std::optional<std::size_t> headerRow;
    std::vector<std::size_t> titleRows;

    /// How many columns the last heading could name, if that is fewer than there are. Otherwise 0.
    std::size_t fewerNames = 0;

    /// Whether that heading was taken for a title, but is made of names and stands right above the values.
    bool titleMayBeHeader = false;
};

/// Tells titles, the header, units and labels from the values. `columns` are those that the values are for.
/// `layout` keeps what was found out before a problem.
std::optional<TableProblem> findLayout(const TableText &source, const TableOptions &options,
                                       const std::vector<Column> &columns, TableLayout &layout);

Error emptyRowError(std::size_t row);
TableChoice labelsChoice(const TableOptions &options);

/// The choice that sets one option and keeps the others.
template <class Setting, class Given>
TableChoice choiceOf(std::string meaning, TableOptions options, Setting TableOptions::*option, Given given)
{
    options.*option = given;
    return {std::move(meaning), options};
}

} // namespace warpglass
