#include "ui/tune/SweepChart.h"

#include "core/base/Multiples.h"
#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"
#include "ui/widgets/Controls.h"

namespace warpglass::ui {
namespace {

using namespace tools;

constexpr int mostLines = 6;
constexpr std::size_t mostTicks = 6;

ChartAxis axisFor(const SweepAxis &axis)
{
    const std::vector<std::string> &values = axis.values;
    ChartAxis drawn{.title = qtText(axis.name),
                    .text =
                        [values](double place) {
                            return qtText(values.at(
                                std::clamp<std::size_t>(std::max(qRound(place), 0), 0, values.size() - 1)));
                        },
                    .range = std::pair(-0.4, static_cast<double>(values.size()) - 0.6)};
    for (std::size_t place = 0; place < values.size(); place += divideRoundingUp(values.size(), mostTicks)) {
        drawn.ticks.append(static_cast<double>(place));
    }
    return drawn;
}

QString valueText(MetricUnit unit, double value)
{
    if (unit == MetricUnit::Count || value <= 0) {
        return briefText(static_cast<std::uint64_t>(std::max(value, 0.0)));
    }
    return qtText(unit == MetricUnit::Share ? percentText(value) : durationText(value));
}

QString lineName(const Sweep &sweep, const SweepRow &row, std::size_t along)
{
    QStringList parts;
    for (std::size_t index = 0; index < sweep.axes.size(); ++index) {
        if (index != along) {
            parts.append(qtText(sweep.axes[index].name + ' ' + row.values[index]));
        }
    }
    return parts.join(", ");
}

} // namespace

ChartData chartOf(const Sweep &sweep, const Metric &metric)
{
    const auto longest =
        std::ranges::max_element(sweep.axes, {}, [](const SweepAxis &axis) { return axis.values.size(); });
    const std::size_t along = longest - sweep.axes.begin();
    ChartData chart{.x = axisFor(*longest), .y = {.text = std::bind_front(valueText, metric.unit)}};
    const SweepRow *fastestRow = sweep.fastest();
    std::optional<QPointF> fastest;
    for (const SweepRow &row : sweep.rows) {
        const QString name = sweep.axes.size() == 1 ? qtText(metric.label) : lineName(sweep, row, along);
        auto line = std::ranges::find(chart.series, name, &ChartSeries::name);
        if (line == chart.series.end() && chart.series.size() == mostLines) {
            chart.x.title = QObject::tr("%1 (the first %2 lines)").arg(qtText(longest->name)).arg(mostLines);
            continue;
        }
        QList<QPointF> &points =
            (line == chart.series.end() ? chart.series.emplace_back(ChartSeries{name}) : *line).points;
        points.append({static_cast<double>(points.size()),
                       row.ranRight() ? metric.valueOf(row.figures).value_or(qQNaN()) : qQNaN()});
        fastest = &row == fastestRow ? points.back() : fastest;
    }
    if (fastest) {
        chart.series.append({QObject::tr("The fastest"), ChartSeries::Style::Mark, {*fastest}});
    }
    return chart;
}

} // namespace warpglass::ui
