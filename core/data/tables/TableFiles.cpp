#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/data/files/DataFiles.h"
#include "core/data/files/Files.h"
#include "core/data/files/Formats.h"
#include "core/data/files/SourceFiles.h"
#include "core/data/tables/CellKinds.h"
#include "core/data/tables/Table.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {
namespace {

constexpr std::uint64_t maxTableBytes = std::uint64_t{2} << 30;

/// The error with a sentence on how a value's text settles it.
Error withChoices(Error error, const std::vector<TableChoice> &choices)
{
    const auto ways = mapped(choices, [](const TableChoice &choice) {
        return fmt::format("{} if {}", fileValueText("FILE", choice.options), choice.meaning);
    });
    if (!ways.empty()) {
        error.hint +=
            fmt::format("{} {}.", error.hint.empty() ? "Write" : " Or write", fmt::join(ways, ", or "));
    }
    return error;
}

/// Whether a first row of 0, 1, 2 would read like pandas' header, since some column has no other whole
/// number.
bool looksLikeHeader(const Buffer &buffer, const Column &column, std::size_t width)
{
    const auto textAt = [&](std::size_t index) { return column.format(buffer.at(index)); };
    bool hasFractionsOnly = false;
    for (std::size_t place = 0; place < width; ++place) {
        if (buffer.count() <= width || textAt(place) != std::to_string(place)) {
            return false;
        }
        std::size_t index = place + width;
        while (index < buffer.count() && !isWholeNumber(textAt(index))) {
            index += width;
        }
        hasFractionsOnly = hasFractionsOnly || index >= buffer.count();
    }
    return hasFractionsOnly;
}

/// The C++ names of the fields, which no spreadsheet takes for a formula.
std::string headerText(const std::vector<Column> &columns, char delimiter)
{
    std::string text;
    for (const Column &column : columns) {
        // The name of a template's base may have commas and spaces.
        const bool needsQuotes = column.path.find_first_of(", ") != std::string::npos;
        text += (needsQuotes ? '"' + column.path + '"' : column.path) + delimiter;
    }
    text.back() = '\n';
    return text;
}

Result<Buffer> readValues(Table &table, const std::vector<Column> &columns, const ImportRequest &request)
{
    constexpr std::size_t bytesBetweenReports = 1 << 20;
    const Type &element = request.element;
    const std::size_t total = table.remainingBytes();
    std::vector<std::byte> bytes;
    std::size_t rows = 0;
    std::size_t used = 0;
    std::size_t column = 0;
    std::size_t reported = 0;
    Result<bool> found;
    for (; (found = table.next()) && *found; ++rows) {
        if (const std::size_t done = total - table.remainingBytes(); done - reported > bytesBetweenReports) {
            WARPGLASS_TRY(request.progress.reach("Reading the table", done, total));
            reported = done;
        }
        for (std::size_t index = 0; index < table.width(); ++index) {
            if (used == bytes.size()) {
                WARPGLASS_TRY(checkFits(used / element.size + 1, element, request.maxBytes));
                bytes.resize(used + (bytesBetweenReports / element.size + 1) * element.size);
            }
            WARPGLASS_TRY(table.read(index, columns[column], &bytes[used]));
            if (++column == columns.size()) {
                column = 0;
                used += element.size;
            }
        }
    }
    WARPGLASS_TRY(found);
    WARPGLASS_TRY(table.finish());
    if (rows == 0) {
        return fail(ErrorCode::BadFile, "The file holds no values.");
    }
    const auto shape = shapeOfElements({rows, table.width()}, columns.size(), element);
    WARPGLASS_TRY(shape);
    auto builder = request.allocate(used / element.size);
    WARPGLASS_TRY(builder);
    std::copy_n(bytes.begin(), used, builder->at(0));
    builder->setShape(*shape);
    return std::move(*builder).finish();
}

} // namespace

Result<Buffer> importTable(const ImportRequest &request)
{
    const auto stored = readSource(request.path, maxTableBytes, request.progress);
    WARPGLASS_TRY(stored);
    const auto columns = requireColumns(request.element);
    WARPGLASS_TRY(columns);
    const TableOrigin origin =
        lowered(request.path).ends_with(".tsv") ? TableOrigin::TsvFile : TableOrigin::File;
    Table table(stored->source.text, origin, *columns, request.table.options);
    auto buffer = readValues(table, *columns, request);
    TablePreview preview = table.preview();
    preview.reading.path = request.path;
    if (request.table.preview) {
        *request.table.preview = preview;
    }
    return buffer ? std::move(buffer) : request.refuse(withChoices(buffer.error(), preview.choices));
}

Result<> exportTable(const Buffer &buffer, char delimiter, FileWriter &file, const Progress &progress)
{
    constexpr std::size_t chunkBytes = 1 << 20;
    const auto columns = requireColumns(buffer.element);
    WARPGLASS_TRY(columns);
    const bool hasHeader = buffer.element.kind == TypeKind::Struct;
    std::string text = hasHeader ? headerText(*columns, delimiter) : "";
    const std::size_t width =
        columns->size() == 1 && !hasHeader && buffer.shape.size() > 1 ? buffer.shape.back() : 1;
    const std::size_t count = buffer.count();
    const bool marksZero =
        columns->size() == 1 && !hasHeader && looksLikeHeader(buffer, columns->front(), width);
    for (std::size_t index = 0; index < count; ++index) {
        for (const Column &column : *columns) {
            text += index == 0 && marksZero ? "0.0" : column.format(buffer.at(index));
            text += delimiter;
        }
        text.back() = (index + 1) % width == 0 ? '\n' : delimiter;
        if (text.size() > chunkBytes) {
            WARPGLASS_TRY(progress.reach("Writing " + buffer.name, index, count));
            WARPGLASS_TRY(file.write(text));
            text.clear();
        }
    }
    return file.write(text);
}

} // namespace warpglass
