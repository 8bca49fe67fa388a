#include "core/tools/tuning/Metrics.h"

#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass::tools {
namespace {

bool isMain(Counter counter)
{
    using enum Counter;
    return counter == Instructions || counter == DivergentBranches || counter == GlobalLoadSectors
           || counter == GlobalStoreSectors || counter == SharedBankConflicts;
}

std::vector<Metric> makeMetrics()
{
    using enum MetricUnit;
    std::vector<Metric> all{{"cold_ms", "Cold L2", Milliseconds, true, &Figures::coldMilliseconds},
                            {"warm_ms", "Warm L2", Milliseconds, true, &Figures::warmMilliseconds},
                            {"estimate_ms", "Estimate", Milliseconds, true, &Figures::estimatedMilliseconds},
                            {"spread", "Spread", Share, true, &Figures::spread},
                            {"kernel_ms", "One launch", Milliseconds, true, &Figures::singleMilliseconds}};
    for (const CounterInfo &info : counterInfos()) {
        all.push_back({info.key, info.label, Count, isMain(info.counter),
                       [counter = info.counter](const Figures &figures) {
                           return figures.counts
                                      ? std::optional(static_cast<double>((*figures.counts)[counter]))
                                      : std::nullopt;
                       }});
    }
    all.push_back({"occupancy", "Occupancy", Share, true, &Figures::occupancy});
    all.push_back({"registers", "Registers", Count, true, &Figures::registers});
    return all;
}

} // namespace

Figures Figures::of(const experiment::RunRecord &report, std::optional<std::size_t> launch)
{
    Figures figures;
    if (const std::size_t index = launch.value_or(report.occupancies.size() - 1);
        index < report.occupancies.size()) {
        figures.occupancy = report.occupancies[index].share();
        figures.registers = report.occupancies[index].kernel.registers;
    }
    if (!report.outcome || report.outcome->end != LaunchEnd::Finished) {
        return figures;
    }
    if (const std::optional<Timing> &timing = report.outcome->timing) {
        figures.coldMilliseconds = timing->cold.median();
        figures.spread = timing->cold.spread();
        if (!timing->warm.sorted.empty()) {
            figures.warmMilliseconds = timing->warm.median();
        }
    } else if (!report.device->id.isSimulator() && !report.error) {
        figures.singleMilliseconds = report.outcome->milliseconds;
    }
    if (report.estimate() != nullptr && !report.error) {
        figures.estimatedMilliseconds = report.estimate()->milliseconds();
    }
    if (report.outcome->profile) {
        figures.counts = report.outcome->profile->total();
    }
    return figures;
}

std::string Metric::text(const Figures &figures) const
{
    const std::optional<double> value = valueOf(figures);
    if (!value) {
        return {};
    }
    switch (unit) {
    case MetricUnit::Milliseconds:
        return durationText(*value);
    case MetricUnit::Share:
        return percentText(*value);
    case MetricUnit::Count:
        break;
    }
    return groupedText(static_cast<std::uint64_t>(*value));
}

std::string Metric::changeText(const Figures &figures, const Figures &baseline) const
{
    const std::optional<double> value = valueOf(figures);
    const std::optional<double> before = valueOf(baseline);
    if (!value || !before) {
        return {};
    }
    if (*value == *before) {
        return "=";
    }
    if (*before == 0) {
        return "from 0";
    }
    const double ratio = *value / *before;
    return ratio >= 2 ? fmt::format("×{:.1f}", ratio)
                      : (ratio > 1 ? "+" : "−") + percentText(std::abs(ratio - 1));
}

const std::vector<Metric> &metrics()
{
    static const std::vector<Metric> all = makeMetrics();
    return all;
}

std::vector<const Metric *> metricsIn(std::span<const Figures> runs)
{
    std::vector<const Metric *> present;
    for (const Metric &metric : metrics()) {
        if (std::ranges::any_of(
                runs, [&](const Figures &figures) { return metric.valueOf(figures).has_value(); })) {
            present.push_back(&metric);
        }
    }
    return present;
}

} // namespace warpglass::tools
