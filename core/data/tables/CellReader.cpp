#include "core/data/tables/CellReader.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/tables/CellKinds.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {
namespace {

/// Whether the sign in "1,234" or "1.234" could be a thousands separator.
bool couldBeGrouped(std::string_view number, char sign)
{
    number.remove_prefix(number.starts_with('-') || number.starts_with('+') ? 1 : 0);
    const std::size_t place = number.find(sign);
    return place >= 1 && place <= 3 && number.size() == place + 4 && !number.starts_with('0')
           && std::ranges::all_of(number.substr(place + 1), isDigit);
}

/// "1234.5" for "1.234,5", if the decimal sign is a comma. Fails unless thousands come in threes.
Result<std::string> withoutGroups(std::string number, DecimalSign decimal)
{
    const char sign = decimal == DecimalSign::Comma ? ',' : '.';
    const std::string_view marks = decimal == DecimalSign::Comma ? ". '" : ", '";
    for (const std::string_view hardSpace : {"\u00a0", "\u202f"}) {
        for (std::size_t place = 0; (place = number.find(hardSpace, place)) != std::string::npos;) {
            number.replace(place, hardSpace.size(), " ");
        }
    }
    const std::string written = number;
    const std::size_t firstDigit = number.starts_with('-') || number.starts_with('+') ? 1 : 0;
    std::size_t end = std::min(number.find(sign), number.size());
    while (end > firstDigit + 4 && marks.find(number[end - 4]) != std::string_view::npos
           && number[firstDigit] != '0') {
        end -= 4;
        number.erase(end, 1);
    }
    if (number.find_first_of(marks) != std::string::npos || (number != written && end > firstDigit + 3)) {
        return fail(ErrorCode::BadFile, fmt::format("{} is not a number with a decimal {}.",
                                                    quotedText(written), wordFor(decimal)));
    }
    std::ranges::replace(number, sign, '.');
    return number;
}

/// The outcome of reading a cell, with the cell's place in its error.
Result<> placed(CellPlace place, const Result<> &read)
{
    return read ? read : fail(errorAt(place, read.error().cause, read.error().hint));
}

} // namespace

Error errorAt(CellPlace place, std::string cause, std::string hint)
{
    return located(fmt::format("Row {}, column {}", place.row, place.column),
                   {ErrorCode::BadFile, std::move(cause), std::move(hint)});
}

CellReader::CellReader(Separator separator, std::optional<DecimalSign> decimal)
    : m_separator(separator)
    , m_decimal(decimal)
{}

Result<> CellReader::read(std::string_view cell, CellPlace place, const Column &column, std::byte *element)
{
    if (cell.empty()) {
        return fail(errorAt(place, "The cell is empty.", "Give it a value, such as 0 or nan."));
    }
    if (m_decimal) {
        const auto parse = [&](const std::string &number) { return column.parse(number, element); };
        return placed(place, withoutGroups(withPlainMinus(cell), *m_decimal).and_then(parse));
    }
    const bool isPlain =
        std::ranges::none_of(cell, [](char letter) { return letter == ',' || (letter & 0x80) != 0; });
    if (!isPlain) {
        return readRespelt(cell, place, column, element);
    }
    if (const auto parsed = column.parse(cell, element); !parsed) {
        return placed(place, parsed);
    }
    if (!m_hasClearPoint) {
        notePoint(cell, place, column);
    }
    return {};
}

void CellReader::notePoint(std::string_view cell, CellPlace place, const Column &column)
{
    if (cell.find('.') == std::string_view::npos) {
        m_hasWholeNumber = true;
        return;
    }
    m_hasClearPoint =
        !couldBeGrouped(cell, '.') || (m_separator != Separator::Semicolon && isFloating(column.scalar));
    if (!m_point) {
        m_point = {std::string(cell), place};
    }
}

/// A cell with a decimal comma or a typesetter's minus.
Result<> CellReader::readRespelt(std::string_view cell, CellPlace place, const Column &column,
                                 std::byte *element)
{
    std::string number = withPlainMinus(cell);
    if (number.find(',') == std::string::npos && !m_hasClearPoint) {
        notePoint(number, place, column);
    }
    if (std::ranges::count(number, ',') == 1 && number.find('.') == std::string::npos) {
        const bool isAmbiguous = couldBeGrouped(number, ',')
                                 && (m_separator != Separator::Semicolon || !isFloating(column.scalar));
        std::optional<CellSample> &sample = isAmbiguous ? m_ambiguousComma : m_clearComma;
        if (!sample) {
            sample = {std::string(cell), place};
        }
        if (isAmbiguous && !isFloating(column.scalar) && !m_clearComma) {
            return finish();
        }
        std::ranges::replace(number, ',', '.');
    }
    return placed(place, column.parse(number, element));
}

DecimalSign CellReader::decimal() const
{
    return m_decimal.value_or(m_clearComma ? DecimalSign::Comma : DecimalSign::Point);
}

Result<> CellReader::finish() const
{
    const std::optional<CellSample> &comma = m_clearComma ? m_clearComma : m_ambiguousComma;
    if (comma && m_point) {
        return fail(
            errorAt(comma->place,
                    fmt::format("{} has a comma, but {} in row {} has a point.", quotedText(comma->text),
                                quotedText(m_point->text), m_point->place.row),
                    "Use one decimal sign throughout, and no thousands separator."));
    }
    // A program that prints "2.000" for two prints the same decimals in every cell.
    const bool isPointAmbiguous = m_point && !m_hasClearPoint && m_hasWholeNumber;
    if (isPointAmbiguous || (comma && !m_clearComma)) {
        const CellSample &ambiguous = isPointAmbiguous ? *m_point : *comma;
        return fail(errorAt(ambiguous.place,
                            fmt::format("{} is ambiguous: its {} could mark decimals or thousands.",
                                        quotedText(ambiguous.text), isPointAmbiguous ? "point" : "comma"),
                            "Write no thousands separator, or write another number of decimals."));
    }
    return {};
}

} // namespace warpglass
