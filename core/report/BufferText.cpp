#include "core/report/BufferText.h"

#include "core/base/Wording.h"
#include "core/model/Column.h"
#include "core/model/Statistics.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass {
namespace {

constexpr std::size_t maxRows = 32;
constexpr std::size_t maxShownColumns = 10;
constexpr const char *gap = "…";

/// The places to show out of `count`. If they are too many, an empty one stands for the middle.
std::vector<std::optional<std::size_t>> shownPlaces(std::size_t count, std::size_t limit)
{
    std::vector<std::optional<std::size_t>> places;
    for (std::size_t place = 0; place < count; ++place) {
        if (count > limit && place == std::min<std::size_t>(limit - 4, 8)) {
            places.emplace_back();
            place = count - 3;
        }
        places.emplace_back(place);
    }
    return places;
}

/// A table with labelled rows and columns. The functions are asked only for what is shown.
template <class ColumnLabel, class CellText>
TextTable abridgedTable(const std::string &corner, std::size_t rowCount, std::size_t columnCount,
                        ColumnLabel columnLabel, CellText cellText)
{
    const auto rowOf = [columns = shownPlaces(columnCount, maxShownColumns)](std::string label, auto textAt) {
        std::vector<std::string> cells{std::move(label)};
        for (const std::optional<std::size_t> column : columns) {
            cells.push_back(column ? textAt(*column) : gap);
        }
        return cells;
    };
    TextTable table(TextTable::Alignment::Right);
    table.addRow(rowOf(corner, columnLabel));
    for (const std::optional<std::size_t> row : shownPlaces(rowCount, maxRows)) {
        const auto textAt = [&](std::size_t column) { return cellText(*row, column); };
        table.addRow(row ? rowOf(std::to_string(*row), textAt) : std::vector<std::string>{gap});
    }
    return table;
}

TextTable matrixTable(const Buffer &buffer, const Column &scalar)
{
    const std::size_t width = buffer.shape.back();
    return abridgedTable(
        "row", buffer.count() / width, width, [](std::size_t column) { return std::to_string(column); },
        [&](std::size_t row, std::size_t column) {
            return formatCell(buffer, row * width + column, scalar);
        });
}

TextTable beforeAndAfterTable(const Buffer &input, const Buffer &result, const Column &scalar)
{
    return abridgedTable(
        "index", result.count(), 2,
        [](std::size_t column) { return std::string(column == 0 ? "input" : "result"); },
        [&](std::size_t row, std::size_t column) {
            return formatCell(column == 0 ? input : result, row, scalar);
        });
}

TextTable fieldsTable(const Buffer &buffer, const std::vector<Column> &fields)
{
    return abridgedTable(
        "index", buffer.count(), fields.size(), [&](std::size_t column) { return fields[column].path; },
        [&](std::size_t row, std::size_t column) { return formatCell(buffer, row, fields[column]); });
}

/// One line, for a buffer that holds no news.
TextTable listTable(const Buffer &buffer, const Column &scalar)
{
    std::vector<std::string> values;
    for (const std::optional<std::size_t> index : shownPlaces(buffer.count(), maxShownColumns)) {
        values.push_back(index ? formatCell(buffer, *index, scalar) : gap);
    }
    TextTable table;
    table.addRow({fmt::format("[{}]", fmt::join(values, ", "))});
    return table;
}

std::string statisticsText(const Buffer &buffer)
{
    const Statistics statistics = statisticsOf(buffer);
    std::string text;
    if (statistics.mean) {
        text = fmt::format(", min {:.7g}, max {:.7g}, mean {:.7g}", *statistics.minimum, *statistics.maximum,
                           *statistics.mean);
    }
    if (statistics.unsetCount != 0) {
        text += fmt::format(", {} {}", groupedText(statistics.unsetCount), unsetText);
    }
    return statistics.nanCount == 0 ? text : text + ", " + countText(statistics.nanCount, "NaN");
}

} // namespace

std::vector<std::size_t> shapeOf(const Buffer &buffer)
{
    return buffer.shape.empty() ? std::vector{buffer.count()} : buffer.shape;
}

bool holdSameBytes(const Buffer &first, const Buffer &second)
{
    const std::size_t size = first.bytes().size();
    return size == second.bytes().size()
           && (size == 0 || std::memcmp(first.bytes().data(), second.bytes().data(), size) == 0);
}

std::string bufferHeading(const Buffer &input, const Buffer &result)
{
    return fmt::format("{}: {}[{}]{}{}", result.name, result.element.name, fmt::join(shapeOf(result), "]["),
                       holdSameBytes(input, result) ? ", unchanged" : "",
                       result.count() > maxRows ? statisticsText(result) : "");
}

TextTable bufferTable(const Buffer &input, const Buffer &result)
{
    const std::vector<Column> columns = columnsOf(result.element);
    if (columns.empty() || result.count() == 0) {
        return TextTable();
    }
    if (result.element.kind != TypeKind::Scalar) {
        return fieldsTable(result, columns);
    }
    if (holdSameBytes(input, result)) {
        return listTable(result, columns.front());
    }
    const bool isMatrix = result.shape.size() > 1;
    return isMatrix ? matrixTable(result, columns.front())
                    : beforeAndAfterTable(input, result, columns.front());
}

} // namespace warpglass
