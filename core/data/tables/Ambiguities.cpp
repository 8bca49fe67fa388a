#include "core/data/tables/Ambiguities.h"

#include "core/base/Text.h"
#include "core/data/tables/CellKinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warpglass {
namespace {

/// "1,5", "1,234" or "1 234" as one number, cut in two at its decimal sign or at its thousands.
class SplitNumbers : public Ambiguity
{
public:
    /// `names` is how many numbers a row should have, or 0 if nothing says so.
    SplitNumbers(std::size_t names, Separator separator, const TableOptions &options)
        : m_names(names)
        , m_separator(separator)
        , m_options(options)
    {}

    bool survives(const RowReader &row) override
    {
        const std::vector<std::string_view> &cells = row.cells();
        std::size_t numbers = 0;
        for (std::size_t place = 0; place < cells.size(); ++numbers) {
            place = endOfNumber(row, place);
        }
        return numbers <= (m_names > 0 ? m_names : (cells.size() + 1) / 2) && numbers < cells.size();
    }

    std::optional<TableProblem> problem() const override
    {
        if (!m_evidence) {
            return std::nullopt;
        }
        const std::string word = wordFor(m_separator);
        TableProblem problem{errorAt(
            *m_evidence,
            fmt::format(
                "The {} before this cell is ambiguous: it could separate cells or lie inside a number.",
                word))};
        if (m_names <= 1 && m_separator == Separator::Comma) {
            problem.choices.push_back(oneColumnChoice(m_options, DecimalSign::Comma));
        }
        if (m_names <= 1 && !m_hasDecimals) {
            problem.choices.push_back(oneColumnChoice(m_options, DecimalSign::Point));
        }
        problem.choices.push_back(
            choiceOf(word + "s separate cells", m_options, &TableOptions::separator, m_separator));
        return problem;
    }

private:
    /// The place after the longest run of cells, from `start` on, that could be one number.
    std::size_t endOfNumber(const RowReader &row, std::size_t start)
    {
        const std::vector<std::string_view> &cells = row.cells();
        // Only the separator stands between the parts of a number: no space, and no quotes.
        const auto continues = [&](std::size_t place) {
            return place < cells.size() && cells[place].data() == cells[place - 1].end() + 1
                   && !cells[place].empty() && isDigit(cells[place].front());
        };
        std::size_t end = start + 1;
        const bool isShort =
            cells[start].size() <= (cells[start].starts_with('-') ? 4 : 3) && cells[start] != "0";
        while (isShort && continues(end) && isWholeNumber(cells[end - 1]) && isGroup(cells[end])) {
            ++end;
        }
        if (end == start + 1 && m_separator == Separator::Comma && continues(end) && isWholePart(cells[start])
            && !contains(cells[end], ".")) {
            m_hasDecimals = true;
            ++end;
        }
        // "1,05" and "1,000" split into two cells as well as "1,5" does, but no one writes a cell as 05.
        const auto isPadded = [&](std::string_view cell) {
            return cell.size() > 1 && cell[0] == '0' && isDigit(cell[1])
                   && cell.size() != cells[start].size();
        };
        if (!m_evidence && end > start + 1 && (m_names > 0 || isPadded(cells[start + 1]))) {
            m_evidence = {row.number(), start + 2};
        }
        return end;
    }

    /// "234", or "234.5" at the end of a number.
    static bool isGroup(std::string_view cell)
    {
        const std::string_view digits = cell.substr(0, cell.find_first_of(".,"));
        return digits.size() == 3 && isWholeNumber(digits);
    }

    /// "1" or "1.234" before a decimal comma.
    static bool isWholePart(std::string_view cell)
    {
        while (cell.size() > 4 && cell[cell.size() - 4] == '.' && !cell.starts_with('0')) {
            cell.remove_suffix(4);
        }
        return isWholeNumber(cell) || isWholeNumber(withPlainMinus(cell));
    }

    std::size_t m_names;
    Separator m_separator;
    TableOptions m_options;
    std::optional<CellPlace> m_evidence;
    bool m_hasDecimals = false;
};

/// "0,1" as the header that pandas gives columns without names. Since pandas writes no float as a whole
/// number, it shows above a column that has no other.
class NumberedHeader : public Ambiguity
{
public:
    NumberedHeader(std::size_t rowsAbove, const TableOptions &options)
        : m_rowsAbove(rowsAbove)
        , m_options(options)
    {}

    bool survives(const RowReader &row) override
    {
        const std::vector<std::string_view> &cells = row.cells();
        if (m_rowCount++ > 0) {
            std::erase_if(m_places, [&cells](std::size_t place) {
                return place >= cells.size() || isWholeNumber(cells[place]);
            });
            return !m_places.empty();
        }
        m_row = row.number();
        for (std::size_t place = 0; place < cells.size(); ++place) {
            if (cells[place] != std::to_string(place)) {
                return false;
            }
            m_places.push_back(place);
        }
        return true;
    }

    std::optional<TableProblem> problem() const override
    {
        if (m_rowCount < 2) {
            return std::nullopt;
        }
        return TableProblem{
            errorAt({m_row, 1},
                    "The row is ambiguous: it could hold values, or number the columns as pandas does."),
            {choiceOf(fmt::format("row {} is a header", m_row), m_options, &TableOptions::header,
                      m_rowsAbove + 1),
             choiceOf(fmt::format("row {} holds values", m_row), m_options, &TableOptions::header,
                      m_rowsAbove)}};
    }

private:
    std::size_t m_rowsAbove;
    TableOptions m_options;
    std::vector<std::size_t> m_places; ///< Those where no whole number has followed.
    std::size_t m_row = 0;
    std::size_t m_rowCount = 0;
};

TableProblem labelsOrValues(CellPlace place, const TableOptions &options)
{
    return {
        errorAt(place, "The column is ambiguous: it has no name, and could hold values or label the rows."),
        {labelsChoice(options),
         choiceOf("the first column holds values", options, &TableOptions::labels, false)}};
}

/// A first column that is read as values, but could be the row numbers that R writes under no name.
class RowNumbers : public Ambiguity
{
public:
    /// What the numbers have to be like for that.
    enum class Form { Quoted, Rising, Any };

    RowNumbers(Form form, std::size_t place, const TableOptions &options)
        : m_form(form)
        , m_place(place)
        , m_options(options)
    {}

    bool survives(const RowReader &row) override
    {
        m_firstRow = m_firstRow.value_or(row.number());
        const std::optional<std::uint64_t> last =
            std::exchange(m_number, parseNumber<std::uint64_t>(row.cellAt(m_place)));
        return m_number && (m_form != Form::Quoted || row.quotesLabel())
               && (m_form != Form::Rising || m_number > last);
    }

    std::optional<TableProblem> problem() const override
    {
        return m_firstRow ? std::optional(labelsOrValues({*m_firstRow, m_place + 1}, m_options))
                          : std::nullopt;
    }

private:
    Form m_form;
    std::size_t m_place;
    TableOptions m_options;
    std::optional<std::size_t> m_firstRow;
    std::optional<std::uint64_t> m_number;
};

/// A first column that is left out as labels, since its name is empty, but could be values. Fractions speak
/// for that. Beside a single name, which could be a title set to the right, so do numbers that do not count
/// the rows.
class UnnamedValues : public Ambiguity
{
public:
    UnnamedValues(const TableLayout &layout, const TableOptions &options)
        : m_place(layout.margin)
        , m_mustCount(layout.margin + layout.labels + 1 == layout.cellCount)
        , m_options(options)
    {}

    bool survives(const RowReader &row) override
    {
        const std::string_view cell = row.cellAt(m_place);
        const std::optional<std::uint64_t> number = parseNumber<std::uint64_t>(cell);
        const bool counts = number == m_rowCount || number == m_rowCount + 1;
        const bool isLabel =
            (m_mustCount ? counts : isWholeNumber(cell)) || row.quotesLabel() || !isNumber(cell);
        if (!isLabel && !m_evidence) {
            m_evidence = {row.number(), m_place + 1};
        }
        ++m_rowCount;
        return true;
    }

    std::optional<TableProblem> problem() const override
    {
        return m_evidence ? std::optional(labelsOrValues(*m_evidence, m_options)) : std::nullopt;
    }

private:
    std::size_t m_place;
    bool m_mustCount;
    TableOptions m_options;
    std::optional<CellPlace> m_evidence;
    std::uint64_t m_rowCount = 0;
};

/// Null if the first column is not ambiguous.
std::unique_ptr<Ambiguity> firstColumnAmbiguity(const TableLayout &layout, Separator separator,
                                                const TableOptions &options)
{
    using enum RowNumbers::Form;
    if (layout.labels > 0) {
        return std::make_unique<UnnamedValues>(layout, options);
    }
    if (layout.titleMayBeHeader && layout.fewerNames + 1 == layout.cellCount) {
        // One word, or words with spaces between them, are more often a title.
        const bool isLikeProse = layout.fewerNames == 1 || separator == Separator::Space;
        return std::make_unique<RowNumbers>(isLikeProse ? Rising : Any, layout.margin, options);
    }
    return layout.headerRow ? nullptr : std::make_unique<RowNumbers>(Quoted, layout.margin, options);
}

} // namespace

std::vector<std::unique_ptr<Ambiguity>> ambiguitiesOf(const TableLayout &layout, const TableText &source,
                                                      const TableOptions &options)
{
    std::vector<std::unique_ptr<Ambiguity>> open;
    const bool isSplittable = source.separator == Separator::Comma || source.separator == Separator::Space;
    const bool hasLabels = options.labels.value_or(false);
    if (isSplittable && (!layout.headerRow || layout.fewerNames > 0) && !options.separator && !hasLabels
        && !source.text.starts_with("sep=")) {
        // A spreadsheet puts tabs between the cells that it copies.
        const bool expectsTabs =
            source.origin == TableOrigin::TsvFile || source.origin == TableOrigin::Clipboard;
        const std::size_t names = std::max<std::size_t>(
            layout.fewerNames, expectsTabs && source.separator == Separator::Comma ? 1 : 0);
        open.push_back(std::make_unique<SplitNumbers>(names, source.separator, options));
    }
    if (!layout.headerRow && !options.header) {
        open.push_back(std::make_unique<NumberedHeader>(layout.rowsAbove, options));
    }
    // Under a single name, separator=comma is the answer that "1,5" is two values.
    const bool isSettled =
        options.labels || (options.separator == Separator::Comma && layout.fewerNames == 1);
    if (auto ambiguity = isSettled ? nullptr : firstColumnAmbiguity(layout, source.separator, options)) {
        open.push_back(std::move(ambiguity));
    }
    return open;
}

TableChoice oneColumnChoice(TableOptions options, DecimalSign decimal)
{
    options.separator = Separator::None;
    options.decimal = decimal;
    return {decimal == DecimalSign::Comma ? "each row is one number with a decimal comma"
                                          : "each row is one number with thousands marked",
            options};
}

} // namespace warpglass
