#pragma once

#include "core/experiment/RunRecord.h"

namespace warpglass::tools {

/// The figures of one run that are worth comparing with another's. It is small, and holds no buffers.
struct Figures
{
    std::optional<double>
        singleMilliseconds; ///< A GPU's time for a run that was made once. It includes launching.
    std::optional<double> coldMilliseconds;
    std::optional<double> warmMilliseconds;
    std::optional<double> estimatedMilliseconds;
    std::optional<double> spread; ///< Of the cold samples.
    std::optional<double> occupancy;
    std::optional<double> registers;
    std::optional<Counts> counts;

    /// The cold time, or on the simulator its estimate.
    std::optional<double> milliseconds() const
    {
        return coldMilliseconds ? coldMilliseconds : estimatedMilliseconds;
    }

    /// Occupancy and registers are those of one launch, or of the last.
    static Figures of(const experiment::RunRecord &report, std::optional<std::size_t> launch = {});
};

enum class MetricUnit { Milliseconds, Share, Count };

/// One figure, with all that a table, a plot or JSON needs to show it.
struct Metric
{
    std::string_view key; ///< In JSON and CSV.
    std::string_view label;
    MetricUnit unit = MetricUnit::Count;
    bool isMain = false; ///< It has a column even where there is room for few.
    std::function<std::optional<double>(const Figures &)> valueOf;

    /// "12.3 µs", "50%" or "1,024". Empty if the run does not have it.
    std::string text(const Figures &figures) const;

    /// "+12%", "−3.1%", "×2.5" or "=". Empty unless both have it.
    std::string changeText(const Figures &figures, const Figures &baseline) const;
};

/// Times first, and then counters, occupancy and registers.
const std::vector<Metric> &metrics();

/// Those that at least one of the runs has.
std::vector<const Metric *> metricsIn(std::span<const Figures> runs);

} // namespace warpglass::tools
