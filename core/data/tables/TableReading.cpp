#include "core/data/tables/TableReading.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {
namespace {

/// "row 1" or "rows 1, 2".
std::string placesText(std::string_view noun, const std::vector<std::size_t> &places)
{
    const auto numbers = mapped(places, [](std::size_t place) { return std::to_string(place); });
    return fmt::format("{}{} {}", noun, places.size() == 1 ? "" : "s", listText(numbers));
}

std::vector<std::string> leftOutOf(const TableReading &reading)
{
    std::vector<std::string> parts;
    if (!reading.titleRows.empty()) {
        parts.push_back(placesText("row", reading.titleRows) + " (titles or units)");
    }
    if (!reading.labelColumns.empty()) {
        parts.push_back(placesText("column", reading.labelColumns) + " (row labels)");
    }
    if (!reading.unusedColumns.empty()) {
        parts.push_back(placesText("column", reading.unusedColumns) + " (no such field)");
    }
    if (reading.commentRows > 0) {
        parts.push_back(countText(reading.commentRows, "comment"));
    }
    if (reading.emptyRows > 0) {
        parts.push_back(countText(reading.emptyRows, "empty row"));
    }
    return parts;
}

} // namespace

std::string TableReading::text() const
{
    std::string text = fmt::format(
        "{} of {}, with {}decimal {}s. ", countText(rows, "row"), countText(columns, "value"),
        separator == Separator::None ? "" : wordFor(separator) + "s between cells and ", wordFor(decimal));
    text += headerRow ? fmt::format("Row {} is the header.", *headerRow) : "There is no header.";
    if (!fieldColumns.empty()) {
        text += fmt::format(" By its names, the fields come from {}.", placesText("column", fieldColumns));
    }
    if (const std::vector<std::string> parts = leftOutOf(*this); !parts.empty()) {
        text += fmt::format(" Left out: {}.", fmt::join(parts, "; "));
    }
    return text;
}

} // namespace warpglass
