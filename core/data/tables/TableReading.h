#pragma once

#include "core/data/tables/TableOptions.h"

#include <vector>

namespace warpglass {

/// How a table was read. Rows and columns count from 1, as an editor or a spreadsheet numbers them.
struct TableReading
{
    std::string name; ///< Of the argument or buffer that it filled.
    bool isExpectation = false;
    std::string path;
    Separator separator = Separator::None;
    DecimalSign decimal = DecimalSign::Point;
    std::size_t rows = 0;    ///< Of values.
    std::size_t columns = 0; ///< Of values.
    std::optional<std::size_t> headerRow;
    std::vector<std::size_t> fieldColumns; ///< Where each of a struct's numbers was, if the header said so.

    // What was left out, besides the header.
    std::vector<std::size_t> titleRows; ///< Units too.
    std::vector<std::size_t> labelColumns;
    std::vector<std::size_t> unusedColumns; ///< Those that name no field.
    std::size_t commentRows = 0;
    std::size_t emptyRows = 0;

    /// "2 rows of 3 values, with semicolons between them and decimal commas. Row 1 is the header."
    std::string text() const;
};

/// One way to read a table that is ambiguous.
struct TableChoice
{
    std::string meaning; ///< A clause: "row 1 is a header".
    TableOptions options;
};

/// What came of an attempt to read a table, however far it got.
struct TablePreview
{
    struct Cell
    {
        std::string text; ///< A value as it was read, and anything else as it is written.
        bool isValue = false;
    };

    struct Row
    {
        std::size_t number = 0;
        std::vector<Cell> cells;
    };

    static constexpr std::size_t maxRows = 100;
    static constexpr std::size_t maxCells = 50;

    TableReading reading;
    std::vector<TableChoice> choices; ///< Set if the attempt failed on something that options can settle.
    std::vector<Row> rows;            ///< The top left corner.
};

/// How to read a table, and where to say how it went.
struct TableRequest
{
    TableOptions options;
    TablePreview *preview = nullptr;
};

} // namespace warpglass
