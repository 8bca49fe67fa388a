#include "core/report/TextTable.h"

#include "core/data/QtText.h"

#include <fmt/format.h>

#include <fmt/format.h>

#include <QString>

namespace warpglass {

std::string TextTable::text(std::string_view indent) const
{
    std::vector<qsizetype> widths;
    for (const auto &row : m_rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; row.size() > 1 && column < row.size(); ++column) {
            widths[column] = std::max(widths[column], QString::fromStdString(row[column]).size());
        }
    }
    std::string text;
    for (const auto &row : m_rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool toRight = column > 0 && m_alignment == Alignment::Right;
            line += toRight ? fmt::format("{:>{}}  ", row[column], widths[column])
                            : fmt::format("{:<{}}  ", row[column], widths[column]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line + '\n';
    }
    return text;
}

std::string TextTable::html() const
{
    std::string rows;
    for (const std::vector<std::string> &row : m_rows) {
        const char *tag = rows.empty() && m_rows.size() > 1 ? "th" : "td";
        rows += "<tr>";
        for (const std::string &cell : row) {
            rows += fmt::format("<{0}>{1}</{0}>", tag, escapedHtml(cell));
        }
        rows += "</tr>";
    }
    return rows.empty() ? rows : fmt::format("<table>{}</table>", rows);
}

} // namespace warpglass
