#pragma once

#include "core/base/Error.h"

#include <optional>

namespace warpglass {

struct Value;

/// What stands between the cells of a row. Excel's `sep=` line may name any other letter.
enum class Separator : char {
    None = '\0', ///< A row is one cell.
    Comma = ',',
    Semicolon = ';',
    Tab = '\t',
    Bar = '|',
    Space = ' ', ///< Any run of spaces and tabs.
};

enum class DecimalSign { Point, Comma };

/// What the user has settled about a table. The rest follows from its text, where that is certain.
struct TableOptions
{
    /// How many rows stand above the values, not counting comments and blank lines.
    std::optional<std::size_t> header;
    std::optional<Separator> separator;
    std::optional<DecimalSign> decimal; ///< The other sign then marks thousands.
    std::optional<bool> labels;         ///< Whether the first column names the rows.

    bool operator==(const TableOptions &) const = default;
};

constexpr std::size_t maxHeaderRows = 10'000;

/// As the options spell them: "semicolon", "point".
std::string wordFor(Separator separator);
std::string_view wordFor(DecimalSign sign);

/// The options of a value such as `table(@a.csv, header=1)`. A bare `@a.csv` has none.
Result<TableOptions> tableOptionsOf(const Value &file);

/// The value that reads a file with these options.
std::string fileValueText(std::string_view path, const TableOptions &options);

} // namespace warpglass
