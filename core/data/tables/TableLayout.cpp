#include "core/data/tables/TableLayout.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/tables/CellKinds.h"
#include "core/data/tables/FieldNames.h"
#include "core/data/tables/Rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace warpglass {
namespace {

constexpr std::size_t maxTitles = 100;

using Problem = std::optional<TableProblem>;

/// A row that outlives its reader's next step.
struct LayoutRow
{
    std::vector<std::string> cells;
    std::size_t number = 0;
    std::size_t writtenCells = 0;
    bool startsWithQuote = false;
    bool quotesLabel = false;
    bool endsWithUnit = false; ///< After a comma and a space, as "Spannung, V" does.

    static LayoutRow of(const RowReader &reader)
    {
        const std::string_view line = trimmed(reader.line());
        const std::size_t comma = line.rfind(", ");
        const std::string_view end = comma == std::string_view::npos ? "" : line.substr(comma + 2);
        return {.cells = {reader.cells().begin(), reader.cells().end()},
                .number = reader.number(),
                .writtenCells = reader.writtenCells(),
                .startsWithQuote = line.starts_with('"'),
                .quotesLabel = reader.quotesLabel(),
                .endsWithUnit = isUnit(end) || end.starts_with("in ")};
    }

    std::size_t lead() const { return leadingEmptyCells(cells); }
};

/// ",0,1,2", which pandas writes for columns without names, above a row that has a label.
bool isNumberedHeader(const LayoutRow &row, const LayoutRow &below)
{
    const std::size_t lead = row.lead();
    for (std::size_t place = lead; place < row.cells.size(); ++place) {
        if (row.cells[place] != std::to_string(place - lead)) {
            return false;
        }
    }
    return below.lead() < lead;
}

/// Whether a heading is made of names, as a title's prose is not.
bool isNames(const LayoutRow &row)
{
    return std::ranges::none_of(row.cells, [](const std::string &cell) {
        return withoutUnit(cell).find_first_of(" :") != std::string_view::npos;
    });
}

/// About a heading that could be a row of values. It names the cell that would then be at fault.
Error ambiguousHeading(const LayoutRow &heading, std::size_t place)
{
    if (heading.cells.empty()) {
        return emptyRowError(heading.number);
    }
    place = isMeantAsNumber(heading.cells[place]) ? heading.lead() : place;
    return errorAt({heading.number, place + 1},
                   fmt::format("{} is not a number, but its row could be one of values.",
                               quotedText(heading.cells[place])));
}

class LayoutFinder
{
public:
    LayoutFinder(std::string_view text, Separator separator, const TableOptions &options,
                 const std::vector<Column> &columns, TableLayout &layout)
        : m_rows(text, separator)
        , m_separator(separator)
        , m_options(options)
        , m_columns(columns)
        , m_layout(layout)
    {}

    Problem find()
    {
        if (const Result<> read = m_options.header ? readGivenHeadings() : readHeadings(); !read) {
            return TableProblem{read.error()};
        }
        m_layout.rowsAbove = m_headings.size();
        if (m_first.cells.empty()) {
            return lackOfValues();
        }
        m_layout.cellCount = m_first.cells.size();
        addLabelsName();
        const LayoutRow *header = findHeader();
        describeHeadings(header);
        // A blank line under a name may be a missing value, as one under a title is not.
        if (!m_options.header && !m_headings.empty() && header == &m_headings.back() && isNames(*header)) {
            m_layout.startRow = header->number + 1;
        }
        Problem problem = m_options.header ? Problem() : checkHeadings(header);
        return problem ? problem : choosePlaces(header);
    }

private:
    /// Moves to the next row that has cells, even empty ones.
    Result<bool> nextRow()
    {
        Result<bool> found;
        while ((found = m_rows.next()) && *found && m_rows.kind() != RowKind::Filled
               && m_rows.kind() != RowKind::Empty) {
            if (m_rows.kind() == RowKind::Comment && m_comments.size() < maxHeaderRows) {
                m_comments.emplace_back(m_rows.number(), m_rows.line());
            }
        }
        return found;
    }

    Result<> readGivenHeadings()
    {
        Result<bool> found = true;
        while ((found = nextRow()) && *found && m_headings.size() < *m_options.header) {
            m_headings.push_back(LayoutRow::of(m_rows));
        }
        m_layout.startRow = m_rows.number();
        if (found.value_or(false) && m_rows.kind() == RowKind::Empty) {
            found = m_rows.nextFilled();
        }
        WARPGLASS_TRY(found);
        m_first = LayoutRow::of(m_rows);
        return {};
    }

    Result<> readHeadings()
    {
        Result<bool> found;
        while ((found = nextRow()) && *found && m_headings.size() <= maxTitles) {
            LayoutRow row = LayoutRow::of(m_rows);
            if (!row.cells.empty() && beginsValues(row)) {
                m_first = std::move(row);
                break;
            }
            m_headings.push_back(std::move(row));
        }
        WARPGLASS_TRY(found);
        if (m_first.lead() > 0 && m_rows.nextFilled().value_or(false)) {
            if (LayoutRow below = LayoutRow::of(m_rows); isNumberedHeader(m_first, below)) {
                m_headings.push_back(std::exchange(m_first, std::move(below)));
                m_hasNumberedHeader = true;
            }
        }
        m_layout.startRow = m_first.number;
        return {};
    }

    bool isValue(std::string_view cell) const
    {
        const auto hasName = [cell](const Column &column) {
            return std::ranges::count(column.enumerators, cell, &Enumerator::name) > 0;
        };
        return isMeantAsNumber(cell) || std::ranges::any_of(m_columns, hasName);
    }

    bool beginsValues(const LayoutRow &row) const
    {
        const auto holdsValue = [this](const std::string &cell) { return isValue(cell); };
        if (holdsValue(row.cells[row.lead()])) {
            // A field may be called like one of an enum's values, or "inf".
            return !namesFields(row) || isMeantAsNumber(row.cells[row.lead()]);
        }
        const auto expectsLabel = [&](const LayoutRow &heading) {
            return namesFields(heading) || lacksLabelsName(heading, row)
                   || (heading.lead() > row.lead() && heading.cells.size() == row.cells.size());
        };
        return std::ranges::any_of(row.cells, holdsValue)
               && (m_options.labels.value_or(false) || std::ranges::any_of(m_headings, expectsLabel));
    }

    bool namesFields(const LayoutRow &row) const
    {
        const auto places = matchHeader(row.cells, m_columns);
        return places && !places->empty();
    }

    /// R's write.table() has no name for the column of labels, not even an empty one.
    bool lacksLabelsName(const LayoutRow &heading, const LayoutRow &row) const
    {
        const bool isLabel = row.quotesLabel && heading.startsWithQuote
                             && (isWholeNumber(row.cells.front()) || !isMeantAsNumber(row.cells.front()));
        return !heading.cells.empty() && heading.cells.size() + 1 == row.cells.size()
               && heading.writtenCells == heading.cells.size() && m_options.labels.value_or(isLabel);
    }

    /// Leaves the column of labels with an empty name, however the header had it.
    void addLabelsName()
    {
        if (m_headings.empty() || m_headings.back().cells.empty()) {
            return;
        }
        LayoutRow &heading = m_headings.back();
        if (lacksLabelsName(heading, m_first)) {
            heading.cells.emplace(heading.cells.begin());
        }
        // pandas makes up this name when it reads its own labels back.
        while (heading.lead() + 1 < heading.cells.size()
               && heading.cells[heading.lead()].starts_with("Unnamed: 0")) {
            heading.cells[heading.lead()].clear();
        }
    }

    Problem lackOfValues() const
    {
        const auto filled = [](const LayoutRow &row) { return !row.cells.empty(); };
        const auto last = std::ranges::find_if(m_headings | std::views::reverse, filled);
        if (last == m_headings.rend() || m_options.header) {
            return std::nullopt;
        }
        TableProblem problem{errorAt({last->number, last->lead() + 1},
                                     fmt::format("{} is not a value, and neither is anything above it.",
                                                 quotedText(last->cells[last->lead()])))};
        if (!m_options.labels && std::ranges::any_of(last->cells, isMeantAsNumber)) {
            problem.choices = {labelsChoice(m_options)};
        }
        return problem;
    }

    /// Whether a row has a cell for each column. The first values may lack their last ones.
    bool spansTable(const LayoutRow &row) const
    {
        return row.cells.size() >= m_first.cells.size() && row.cells.size() <= m_first.writtenCells;
    }

    /// NumPy writes the header as a comment, with any separator.
    std::optional<LayoutRow> headerInComments() const
    {
        for (const auto &[number, line] : m_comments | std::views::reverse) {
            for (const Separator separator : {m_separator, Separator::Comma, Separator::Space}) {
                RowReader reader(line.substr(line.find('#') + 1), separator);
                LayoutRow row = reader.next().value_or(false) ? LayoutRow::of(reader) : LayoutRow();
                row.number = number;
                const bool isLikely = row.cells.size() == m_columns.size() || number + 1 == m_first.number;
                if (isLikely && spansTable(row) && namesFields(row)) {
                    return row;
                }
            }
        }
        return std::nullopt;
    }

    /// The heading that speaks of the fields, else the last that spans the table, or the names above that.
    const LayoutRow *findHeader()
    {
        const LayoutRow *header = nullptr;
        for (const LayoutRow &heading : m_headings | std::views::reverse) {
            const auto places = matchHeader(heading.cells, m_columns);
            const bool isLast = &heading == &m_headings.back();
            if (spansTable(heading) ? !places || !places->empty()
                                    : isLast && isNames(heading) && namesFields(heading)) {
                return &heading;
            }
            const bool isAbove = header && heading.number + 1 == header->number && isNames(heading)
                                 && heading.lead() == header->lead();
            header = spansTable(heading) && (!header || isAbove) ? &heading : header;
        }
        m_commentedHeader = headerInComments();
        return m_commentedHeader ? &*m_commentedHeader : header;
    }

    void describeHeadings(const LayoutRow *header)
    {
        m_layout.headerRow = header ? std::optional(header->number) : std::nullopt;
        const LayoutRow *title = nullptr;
        for (const LayoutRow &heading : m_headings) {
            if (&heading != header && !heading.cells.empty()) {
                m_layout.titleRows.push_back(heading.number);
                title = &heading;
            }
        }
        if (!header && title && title->writtenCells < m_layout.cellCount) {
            m_layout.fewerNames = title->cells.size();
            m_layout.titleMayBeHeader = title->number + 1 == m_first.number && isNames(*title)
                                        && std::ranges::none_of(title->cells, isMeantAsNumber);
        }
        if (header && m_separator == Separator::Comma && header->endsWithUnit && !namesFields(*header)) {
            m_layout.fewerNames = header->cells.size() - 1;
        }
    }

    /// The place of the cell that makes a heading ambiguous, which it is if it could be a row of values.
    std::optional<std::size_t> ambiguousCellOf(const LayoutRow &heading, const LayoutRow *header) const
    {
        const auto firstWhere = [&heading](auto condition) {
            const auto cell = std::ranges::find_if(heading.cells, condition);
            return cell == heading.cells.end() ? std::nullopt
                                               : std::optional<std::size_t>(cell - heading.cells.begin());
        };
        const bool isAsWide = spansTable(heading) || heading.writtenCells == m_first.writtenCells;
        if (&heading == header) {
            return m_hasNumberedHeader || namesFields(heading) ? std::nullopt : firstWhere(mayBeValue);
        }
        if (header && heading.number < header->number) {
            return std::nullopt;
        }
        if (heading.cells.empty()) {
            // Under a title, or beside a margin, it is a spreadsheet's empty row.
            const bool isMargin = !header && (!m_layout.titleRows.empty() || m_first.lead() > 0);
            return isMargin ? std::nullopt : std::optional<std::size_t>(0);
        }
        if (header && isAsWide) {
            return firstWhere([](const std::string &cell) { return !cell.empty() && !isUnit(cell); });
        }
        const bool isAmbiguous = (header || isAsWide) && mayBeValue(heading.cells[heading.lead()]);
        return isAmbiguous ? std::optional(heading.lead()) : std::nullopt;
    }

    Problem checkHeadings(const LayoutRow *header) const
    {
        for (const LayoutRow &heading : m_headings) {
            if (const auto place = ambiguousCellOf(heading, header)) {
                return TableProblem{ambiguousHeading(heading, *place),
                                    {choiceOf(fmt::format("the values begin in row {}", m_first.number),
                                              m_options, &TableOptions::header, m_headings.size())}};
            }
        }
        return std::nullopt;
    }

    Problem choosePlaces(const LayoutRow *header)
    {
        if (header && !spansTable(*header)) {
            return unevenHeader(*header);
        }
        m_layout.cellCount = header ? header->cells.size() : m_layout.cellCount;
        m_layout.margin = header ? std::min(header->lead(), m_first.lead()) : m_first.lead();
        // pandas and R leave the columns of labels without a name.
        const std::size_t unnamed = header ? header->lead() - m_layout.margin : 0;
        m_layout.labels =
            m_options.labels ? (*m_options.labels ? std::max<std::size_t>(unnamed, 1) : 0) : unnamed;
        const std::size_t first = m_layout.margin + m_layout.labels;
        if (header) {
            const auto places = matchHeader(
                {header->cells.begin() + static_cast<std::ptrdiff_t>(first), header->cells.end()}, m_columns);
            if (!places) {
                return TableProblem{places.error()};
            }
            m_layout.isMatchedByName = !places->empty();
            for (const std::size_t place : *places) {
                m_layout.places.push_back(first + place);
            }
        }
        for (std::size_t place = first; !m_layout.isMatchedByName && place < m_layout.cellCount; ++place) {
            m_layout.places.push_back(place);
        }
        return std::nullopt;
    }

    TableProblem unevenHeader(const LayoutRow &header) const
    {
        const std::size_t width = m_first.cells.size();
        TableProblem problem{errorAt({m_first.number, std::min(header.cells.size(), width) + 1},
                                     fmt::format("The row has {}, but the header has {}.",
                                                 countText(width, "cell"), header.cells.size()))};
        if (header.cells.size() + 1 == width) {
            problem.choices.push_back(labelsChoice(m_options));
        }
        if (header.cells.size() == 1) {
            problem.choices.push_back(
                choiceOf("each row is one number", m_options, &TableOptions::separator, Separator::None));
        }
        return problem;
    }

    RowReader m_rows;
    Separator m_separator;
    const TableOptions &m_options;
    const std::vector<Column> &m_columns;
    TableLayout &m_layout;
    std::vector<LayoutRow> m_headings; ///< The rows above the values, with those that have only empty cells.
    std::vector<std::pair<std::size_t, std::string_view>> m_comments; ///< Each with its row.
    std::optional<LayoutRow> m_commentedHeader;
    LayoutRow m_first; ///< Of values. It has no cells if there is none.
    bool m_hasNumberedHeader = false;
};

} // namespace

TableChoice labelsChoice(const TableOptions &options)
{
    return choiceOf("the first column labels the rows", options, &TableOptions::labels, true);
}

Error emptyRowError(std::size_t row)
{
    return errorAt({row, 1}, "The row's cells are empty.",
                   "Give them values, such as 0 or nan, or delete the row.");
}

std::optional<TableProblem> findLayout(const TableText &source, const TableOptions &options,
                                       const std::vector<Column> &columns, TableLayout &layout)
{
    return LayoutFinder(source.text, source.separator, options, columns, layout).find();
}

} // namespace warpglass
