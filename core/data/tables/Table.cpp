#include "core/data/tables/Table.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/tables/CellKinds.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {
namespace {

/// Whether commas that seem to separate cells are a single column's decimal signs.
bool commasAreDecimal(std::string_view text, TableOrigin origin, const Column &column,
                      const TableOptions &options)
{
    if (contains(text, "\"") || text.starts_with("sep=")) {
        return false;
    }
    if (options.decimal) {
        return options.decimal == DecimalSign::Comma;
    }
    // Where tabs separate cells, a single column has none to show for itself.
    if (origin == TableOrigin::TsvFile) {
        return !contains(text, ".") && !contains(text, "\t");
    }
    RowReader rows(text, Separator::Comma);
    return origin == TableOrigin::Clipboard && isFloating(column.scalar) && !contains(text, ".")
           && !contains(text, ", ") && rows.nextFilled().value_or(false) && rows.cells().size() <= 2;
}

Separator separatorOf(std::string_view text, TableOrigin origin, const Column &column,
                      const TableOptions &options)
{
    if (options.separator) {
        return *options.separator;
    }
    const Separator found = findSeparator(text);
    return found == Separator::Comma && commasAreDecimal(text, origin, column, options) ? Separator::None
                                                                                        : found;
}

/// In a single column, spreadsheets and R write an empty cell as a blank line. Excel's files show by their
/// line ends, and R's by their quotes. In other files, a blank line is a person's spacing.
bool mayBeEmptyCell(std::string_view blankLine, const TableText &source)
{
    return blankLine == "\r"
           || (blankLine.empty()
               && (source.origin == TableOrigin::Clipboard || source.text.starts_with('"')));
}

} // namespace

Table::Table(std::string_view text, TableOrigin origin, const std::vector<Column> &columns,
             const TableOptions &options)
    : m_columns(columns)
    , m_options(options)
    , m_source{text, origin, separatorOf(text, origin, columns.front(), options)}
    , m_rows(text, m_source.separator)
    , m_cells(m_source.separator, options.decimal)
{}

Result<bool> Table::next()
{
    if (m_rowsRead == 0) {
        if (auto problem = findLayout(m_source, m_options, m_columns, m_layout)) {
            return refuse(std::move(*problem));
        }
        if (m_layout.places.empty()) {
            return false;
        }
        // What is copied begins where the selection does, even at an empty cell.
        if (m_source.origin == TableOrigin::Clipboard && m_layout.rowsAbove == 0 && !m_options.header) {
            m_layout.startRow = 1;
        }
        m_ambiguities = ambiguitiesOf(m_layout, m_source, m_options);
    }
    auto found = skipToValues();
    if (!found || !*found) {
        return found;
    }
    m_firstRow = m_rowsRead == 0 ? m_rows.number() : m_firstRow;
    WARPGLASS_TRY(checkGap());
    WARPGLASS_TRY(checkRow());
    std::erase_if(m_ambiguities, [this](const auto &ambiguity) { return !ambiguity->survives(m_rows); });
    ++m_rowsRead;
    return true;
}

Result<> Table::read(std::size_t index, const Column &column, std::byte *element)
{
    const std::size_t place = m_layout.places[index];
    const std::string_view cell = m_rows.cellAt(place);
    if (const auto read = m_cells.read(cell, {m_rows.number(), place + 1}, column, element); !read) {
        return refuse({read.error(), choicesFor(cell, place)});
    }
    if (m_rowsRead <= TablePreview::maxRows && place < TablePreview::maxCells) {
        m_firstValues[{m_rows.number(), place}] = column.format(element);
    }
    return {};
}

Result<> Table::finish()
{
    if (m_quotedEmptyRow) {
        return fail(emptyRowError(*m_quotedEmptyRow));
    }
    for (const auto &ambiguity : m_ambiguities) {
        if (auto problem = ambiguity->problem()) {
            return refuse(std::move(*problem));
        }
    }
    const Result<> finished = m_cells.finish();
    return finished ? finished : refuse({finished.error(), decimalChoices()});
}

Result<bool> Table::skipToValues()
{
    Result<bool> found;
    while ((found = m_rows.next()) && *found) {
        const bool isFilled = m_rows.kind() == RowKind::Filled;
        const bool isAbove = m_rows.number() < m_layout.startRow;
        // In a single column it would be a number that was too wide for its cell.
        const bool isRule = isFilled && m_layout.cellCount > 1 && !isAbove
                            && trimmed(m_rows.line()).find_first_not_of('#') == std::string_view::npos;
        if (isFilled && !isAbove && !isRule) {
            break;
        }
        const bool isComment =
            isRule || (m_rows.kind() == RowKind::Comment && m_rows.number() != m_layout.headerRow);
        m_commentRows += isComment ? 1 : 0;
        m_emptyRows += m_rows.kind() == RowKind::Empty || m_rows.kind() == RowKind::Blank ? 1 : 0;
        if (!isAbove) {
            noteGap();
        }
    }
    return found;
}

void Table::noteGap()
{
    const std::size_t row = m_rows.number();
    if (m_rows.kind() == RowKind::Empty) {
        m_emptyRow = m_emptyRow.value_or(row);
        if (m_rows.writtenCells() <= 1) {
            m_quotedEmptyRow = m_quotedEmptyRow.value_or(row);
        }
    } else if (m_rows.kind() == RowKind::Blank) {
        if (mayBeEmptyCell(m_rows.line(), m_source)) {
            m_blankRow = m_blankRow.value_or(row);
        }
    } else {
        m_gapHasComment = true;
    }
}

Result<> Table::checkGap()
{
    if (m_emptyRow) {
        return fail(emptyRowError(*m_emptyRow));
    }
    if (m_blankRow && m_rows.writtenCells() == 1 && !m_gapHasComment
        && m_source.separator != Separator::Space) {
        return refuse(
            {errorAt({*m_blankRow, 1}, "The blank line is ambiguous: it could be a missing value.",
                     "If it is, write 0 or nan."),
             {choiceOf("blank lines mean nothing", m_options, &TableOptions::separator, Separator::Space)}});
    }
    m_blankRow.reset();
    m_gapHasComment = false;
    return {};
}

Result<> Table::checkRow()
{
    const std::vector<std::string_view> &cells = m_rows.cells();
    const std::size_t wanted = m_layout.cellCount;
    if (cells.size() > wanted || m_rows.writtenCells() < wanted) {
        TableProblem problem{errorAt({m_rows.number(), std::min(cells.size(), wanted) + 1},
                                     fmt::format("The row has {}, but row {} has {}.",
                                                 countText(cells.size(), "cell"), m_firstRow, wanted),
                                     "Make all rows equally long.")};
        if (m_source.separator == Separator::Comma && std::min(cells.size(), wanted) == 1) {
            problem.choices = {oneColumnChoice(m_options, DecimalSign::Comma),
                               oneColumnChoice(m_options, DecimalSign::Point)};
        }
        if (m_rowsRead == 1) {
            problem.choices.push_back(headerChoice());
        }
        return refuse(std::move(problem));
    }
    if (const std::size_t lead = leadingEmptyCells(cells); lead < m_layout.margin) {
        return refuse({errorAt({m_rows.number(), lead + 1},
                               fmt::format("The cell has a value, but in row {} it is empty.", m_firstRow)),
                       m_rowsRead == 1 ? std::vector{headerChoice()} : std::vector<TableChoice>()});
    }
    return {};
}

/// What could make a cell readable, or leave it out.
std::vector<TableChoice> Table::choicesFor(std::string_view cell, std::size_t place) const
{
    if (isMeantAsNumber(cell) && contains(cell, ",") && !m_options.decimal) {
        return decimalChoices();
    }
    std::vector<TableChoice> choices;
    if (m_rowsRead == 1 && !cell.empty() && !isNumber(cell)) {
        if (!m_layout.headerRow || std::ranges::none_of(m_rows.cells(), isNumber)) {
            choices.push_back(headerChoice());
        }
        if (place == m_layout.margin && width() > 1 && !m_options.labels) {
            choices.push_back(labelsChoice(m_options));
        }
    }
    return choices;
}

std::vector<TableChoice> Table::decimalChoices() const
{
    return {choiceOf("the decimal sign is a point", m_options, &TableOptions::decimal, DecimalSign::Point),
            choiceOf("the decimal sign is a comma", m_options, &TableOptions::decimal, DecimalSign::Comma)};
}

TableChoice Table::headerChoice() const
{
    return choiceOf(fmt::format("row {} is a title or a header", m_firstRow), m_options,
                    &TableOptions::header, m_layout.rowsAbove + 1);
}

tl::unexpected<Error> Table::refuse(TableProblem problem)
{
    m_choices = std::move(problem.choices);
    return fail(std::move(problem.error));
}

TableReading Table::reading() const
{
    TableReading reading{.separator = m_source.separator,
                         .decimal = m_cells.decimal(),
                         .rows = m_rowsRead,
                         .columns = width(),
                         .headerRow = m_layout.headerRow,
                         .titleRows = m_layout.titleRows,
                         .commentRows = m_commentRows,
                         .emptyRows = m_emptyRows};
    const std::size_t firstNamed = m_layout.margin + m_layout.labels;
    for (std::size_t place = m_layout.margin; place < firstNamed; ++place) {
        reading.labelColumns.push_back(place + 1);
    }
    if (m_layout.isMatchedByName) {
        std::vector<bool> isUsed(m_layout.cellCount);
        for (const std::size_t place : m_layout.places) {
            reading.fieldColumns.push_back(place + 1);
            isUsed[place] = true;
        }
        for (std::size_t place = firstNamed; place < m_layout.cellCount; ++place) {
            if (!isUsed[place]) {
                reading.unusedColumns.push_back(place + 1);
            }
        }
    }
    return reading;
}

TablePreview Table::preview() const
{
    TablePreview preview{reading(), m_choices};
    RowReader rows(m_source.text, m_source.separator);
    while (preview.rows.size() < TablePreview::maxRows && rows.next().value_or(false)) {
        TablePreview::Row &row = preview.rows.emplace_back(TablePreview::Row{rows.number()});
        if (rows.kind() == RowKind::Comment) {
            row.cells.push_back({std::string(trimmed(rows.line()))});
        }
        for (std::size_t place = 0; place < std::min(rows.cells().size(), TablePreview::maxCells); ++place) {
            const auto value = m_firstValues.find({rows.number(), place});
            const bool isValue = value != m_firstValues.end();
            row.cells.push_back({isValue ? value->second : std::string(rows.cells()[place]), isValue});
        }
    }
    return preview;
}

} // namespace warpglass
