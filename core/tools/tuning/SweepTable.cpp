#include "core/tools/tuning/SweepTable.h"

#include "core/base/Containers.h"
#include "core/data/QtText.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QString>

namespace warpglass::tools {
namespace {

std::string cellOf(std::string_view text)
{
    QString cell = qtText(text);
    bool isNumber = false;
    cell.toDouble(&isNumber);
    if (isNumber || cell.isEmpty()) {
        return std::string(text);
    }
    if (QStringLiteral("=+-@\t\r").contains(cell.front())) {
        cell.prepend('\'');
    }
    return '"' + cell.replace('"', "\"\"").toStdString() + '"';
}

std::string lineOf(const std::vector<std::string> &texts)
{
    return fmt::format("{}\n", fmt::join(mapped(texts, cellOf), ","));
}

} // namespace

std::vector<const Metric *> metricsIn(const Sweep &sweep)
{
    return metricsIn(mapped(sweep.rows, &SweepRow::figures));
}

std::string sweepCsv(const Sweep &sweep)
{
    const std::vector<const Metric *> columns = metricsIn(sweep);
    auto header = mapped(sweep.axes, &SweepAxis::name);
    header.insert(header.end(), {"grid", "verdict"});
    for (const Metric *metric : columns) {
        header.emplace_back(metric->key);
    }
    header.emplace_back("note");

    std::string text = lineOf(header);
    for (const SweepRow &row : sweep.rows) {
        std::vector<std::string> cells = row.values;
        cells.push_back(
            row.shape ? QString::fromStdString(toText(row.shape->grid)).replace("×", "x").toStdString() : "");
        cells.emplace_back(verdictWord(row.verdict));
        for (const Metric *metric : columns) {
            const std::optional<double> value = metric->valueOf(row.figures);
            cells.push_back(value ? fmt::format("{:.{}g}", *value, metric->unit == MetricUnit::Count ? 17 : 6)
                                  : "");
        }
        cells.push_back(row.note);
        text += lineOf(cells);
    }
    return text;
}

} // namespace warpglass::tools
