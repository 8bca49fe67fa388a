#include "core/data/tables/Rows.h"

#include "core/base/Text.h"
#include "core/data/tables/CellKinds.h"

#include <csv.h>
#include <fmt/format.h>

namespace warpglass {
namespace {

/// Excel may name the separator on the first line.
constexpr std::string_view declaration = "sep=";

/// Where a comment starts: at a `#` that begins the line, or that follows a number and a space.
std::size_t findComment(std::string_view line)
{
    const std::size_t hash = line.find('#');
    if (hash == std::string_view::npos || !isComment(line.substr(hash))) {
        return std::string_view::npos;
    }
    const std::string_view before = trimmed(line.substr(0, hash));
    return before.empty() || (isDigit(before.back()) && isSpace(line[hash - 1]) && line.find('"') > hash)
               ? hash
               : std::string_view::npos;
}

/// How the first rows of numbers look when they are split at one separator.
struct SplitSample
{
    std::size_t rowsWithSeveral = 0;
    bool isClean = true; ///< No cell holds numbers with a space between them.
};

SplitSample sampleWith(std::string_view text, Separator separator)
{
    constexpr std::size_t enoughRows = 200;
    const auto cutsQuotes = [](std::string_view cell) { return contains(cell, "\""); };
    // A date with a time of day is one cell.
    const auto joinsNumbers = [](std::string_view cell) {
        return cell.find_first_of(" \t") != std::string_view::npos && !contains(cell, ":")
               && isMeantAsNumber(cell);
    };
    SplitSample values;
    SplitSample labelled; // Rows that start with a name: titles, or values after a label, or enums.
    bool hasValues = false;
    RowReader rows(text, separator);
    for (std::size_t count = 0; count < enoughRows && rows.nextFilled().value_or(false); ++count) {
        const auto &cells = rows.cells();
        const bool startsWithNumber = isMeantAsNumber(cells[leadingEmptyCells(cells)]);
        hasValues = hasValues || startsWithNumber;
        SplitSample &sample = startsWithNumber ? values : labelled;
        sample.rowsWithSeveral += rows.writtenCells() > 1 && std::ranges::none_of(cells, cutsQuotes) ? 1 : 0;
        sample.isClean = sample.isClean && std::ranges::none_of(cells, joinsNumbers);
    }
    return hasValues ? values : labelled;
}

} // namespace

RowReader::RowReader(std::string_view text, Separator separator)
    : m_rest(text)
    , m_separator(separator)
    , m_lineEnd(text.find('\n') == std::string_view::npos ? '\r' : '\n')
    , m_parser(std::make_unique<csv_parser>())
{
    csv_init(m_parser.get(), 0);
    csv_set_delim(m_parser.get(), static_cast<unsigned char>(separator));
    csv_set_space_func(m_parser.get(), [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
    if (text.starts_with(declaration)) {
        takeLine();
    }
}

RowReader::~RowReader()
{
    csv_free(m_parser.get());
}

Result<bool> RowReader::next()
{
    m_cells.clear();
    if (m_rest.empty()) {
        return false;
    }
    m_line = takeLine();
    const std::string_view content = m_line.substr(0, framesComment() ? 0 : findComment(m_line));
    const bool hasQuotes = content.find('"') != std::string_view::npos;
    if (hasQuotes) {
        WARPGLASS_TRY(splitQuoted(content));
    } else {
        split(content);
    }
    m_writtenCells = m_cells.size();
    while (!m_cells.empty() && m_cells.back().empty()) {
        m_cells.pop_back();
    }
    if (!m_cells.empty()) {
        m_kind = RowKind::Filled;
    } else if (content.size() < m_line.size()) {
        m_kind = RowKind::Comment;
    } else {
        m_kind = hasQuotes || m_writtenCells > 1 ? RowKind::Empty : RowKind::Blank;
    }
    return true;
}

Result<bool> RowReader::nextFilled()
{
    Result<bool> found = next();
    while (found.value_or(false) && m_kind != RowKind::Filled) {
        found = next();
    }
    return found;
}

bool RowReader::quotesLabel() const
{
    return m_line.starts_with('"')
           && static_cast<std::size_t>(std::ranges::count(m_line, '"')) < 2 * m_cells.size();
}

std::string_view RowReader::takeLine()
{
    const std::string_view line = m_rest.substr(0, m_rest.find(m_lineEnd));
    m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
    ++m_number;
    return line;
}

/// Whether the line is one of the two rows of `#` around a comment.
bool RowReader::framesComment()
{
    const std::string_view line = trimmed(m_line);
    if (line.size() < 2 || line.find_first_not_of('#') != std::string_view::npos) {
        return false;
    }
    const bool closes = m_isInFrame && m_kind == RowKind::Comment;
    m_isInFrame = !closes && m_rest.starts_with("# ");
    return closes || m_isInFrame;
}

void RowReader::split(std::string_view line)
{
    const auto separator = static_cast<char>(m_separator);
    const char alternative = m_separator == Separator::Space ? '\t' : separator;
    const char *start = line.begin();
    for (const char *letter = start; letter != line.end(); ++letter) {
        if (*letter == separator || *letter == alternative) {
            addCell({start, letter});
            start = letter + 1;
        }
    }
    addCell({start, line.end()});
}

Result<> RowReader::splitQuoted(std::string_view line)
{
    const auto onCell = [](void *bytes, std::size_t size, void *reader) {
        static_cast<RowReader *>(reader)->m_unquoted.emplace_back(
            std::string_view(static_cast<char *>(bytes), size));
    };
    const auto onRowEnd = [](int, void *reader) { static_cast<RowReader *>(reader)->m_rowEnded = true; };
    const std::size_t firstLine = m_number;
    m_unquoted.clear();
    m_rowEnded = false;
    // A cell in quotes may go on over several lines.
    for (;; line = takeLine()) {
        csv_parse(m_parser.get(), line.data(), line.size(), onCell, onRowEnd, this);
        csv_parse(m_parser.get(), "\n", 1, onCell, onRowEnd, this);
        if (m_rowEnded) {
            break;
        }
        if (m_rest.empty()) {
            return fail(ErrorCode::BadFile, fmt::format("Row {}: A quote is never closed.", firstLine));
        }
    }
    for (const std::string &cell : m_unquoted) {
        addCell(cell);
    }
    return {};
}

void RowReader::addCell(std::string_view cell)
{
    constexpr std::string_view hardSpace = "\xc2\xa0";
    cell = trimmed(cell);
    while (cell.starts_with(hardSpace)) {
        cell = trimmed(cell.substr(hardSpace.size()));
    }
    while (cell.ends_with(hardSpace)) {
        cell = trimmed(cell.substr(0, cell.size() - hardSpace.size()));
    }
    if (m_separator != Separator::Space || !cell.empty()) {
        m_cells.push_back(cell);
    }
}

Separator findSeparator(std::string_view text)
{
    using enum Separator;
    if (text.starts_with(declaration) && text.size() > declaration.size()) {
        return static_cast<Separator>(text[declaration.size()]);
    }
    Separator unclean = None;
    for (const Separator separator : {Semicolon, Bar, Tab, Comma, Space}) {
        const SplitSample sample = sampleWith(text, separator);
        if (sample.rowsWithSeveral == 0) {
            continue;
        }
        if (const SplitSample commas = separator == Tab ? sampleWith(text, Comma) : SplitSample();
            commas.isClean && commas.rowsWithSeveral >= sample.rowsWithSeveral) {
            // Tabs that only pad the commas.
            return Comma;
        }
        if (sample.isClean) {
            // "1,5 2,5" has decimal commas, but in "1;2 000" the space is the fault.
            const bool isStronger =
                unclean == Semicolon || unclean == Bar || (unclean == Tab && separator == Comma);
            return isStronger ? unclean : separator;
        }
        unclean = unclean == None ? separator : unclean;
    }
    return unclean;
}

} // namespace warpglass
