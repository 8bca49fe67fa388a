#include "core/report/EstimateText.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Peaks.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace warpglass {
namespace {

/// A smaller share is lost in the model's error.
constexpr double leastShareToTell = 0.05;

std::string costliestLinesText(const Estimate &estimate)
{
    constexpr int mostLines = 3;
    std::vector<std::string> lines;
    for (const LineTime &line : estimate.lines | std::views::take(mostLines)) {
        if (const double share = line.milliseconds / estimate.milliseconds(); share >= leastShareToTell) {
            lines.push_back(fmt::format("{} takes {}", toText(line.location), percentText(share)));
        }
    }
    return lines.empty() ? "" : capitalised(listText(lines)) + '.';
}

std::string gainText(const Estimate &estimate, std::string_view condition, double milliseconds)
{
    const double factor = estimate.milliseconds() / milliseconds;
    return factor >= 1 + leastShareToTell
               ? fmt::format("{} it would take about {}, and be {:.3g} times as fast.", condition,
                             durationText(milliseconds), std::round(10 * factor) / 10)
               : "";
}

} // namespace

std::vector<TimePart> mainPartsOf(const Estimate &estimate)
{
    std::vector<TimePart> parts;
    for (const BottleneckInfo &info : bottleneckInfos()) {
        const double milliseconds = estimate.parts[info.bottleneck];
        if (const double share = milliseconds / estimate.milliseconds(); share >= 0.01) {
            parts.push_back({&info, milliseconds, share});
        }
    }
    std::ranges::stable_sort(parts, std::greater(), &TimePart::share);
    return parts;
}

std::string estimateHeading(const Estimate &estimate, const DeviceId &simulator)
{
    return fmt::format("Estimated for the {}: {} ({} to {})", profileOf(simulator).label,
                       durationText(estimate.milliseconds()), durationText(estimate.low),
                       durationText(estimate.high));
}

std::vector<std::string> estimateSentences(const Estimate &estimate)
{
    std::vector<std::string> sentences{
        std::string(estimate.limit().explanation), costliestLinesText(estimate),
        gainText(estimate, "Without the bank conflicts", estimate.withoutBankConflicts),
        gainText(estimate, "With full coalescing", estimate.fullyCoalesced)};
    sentences.insert(sentences.end(), estimate.caveats.begin(), estimate.caveats.end());
    std::erase(sentences, "");
    return sentences;
}

std::string estimateText(const Estimate &estimate, const DeviceId &simulator)
{
    constexpr double fullBar = 40;
    TextTable table;
    for (const TimePart &part : mainPartsOf(estimate)) {
        std::string bar;
        for (long cell = 0; cell < std::max(std::lround(part.share * fullBar), 1L); ++cell) {
            bar += "█";
        }
        table.addRow({std::string(part.info->label), durationText(part.milliseconds),
                      bar + ' ' + percentText(part.share)});
    }
    return fmt::format("{}\n{}{}\n", estimateHeading(estimate, simulator), table.text("  "),
                       fmt::join(estimateSentences(estimate), "\n"));
}

Json estimateJson(const Estimate &estimate, const DeviceId &simulator, const std::string &sourceName)
{
    Json parts;
    for (const BottleneckInfo &info : bottleneckInfos()) {
        parts[std::string(info.key)] = estimate.parts[info.bottleneck];
    }
    const auto lineJson = [&sourceName](const LineTime &line) {
        return locationJson(line.location, sourceName, {{"ms", line.milliseconds}});
    };
    return {{"ms", estimate.milliseconds()},
            {"low_ms", estimate.low},
            {"high_ms", estimate.high},
            {"gpu", profileOf(simulator).label},
            {"calibrated", profileOf(simulator).calibration.isMeasured},
            {"limited_by", estimate.limit().key},
            {"explanation", estimate.limit().explanation},
            {"parts_ms", parts},
            {"lines", listOf(estimate.lines, lineJson)},
            {"without_bank_conflicts_ms", estimate.withoutBankConflicts},
            {"fully_coalesced_ms", estimate.fullyCoalesced},
            {"blocks", estimate.blocks},
            {"simulated_blocks", estimate.simulatedBlocks},
            {"caveats", estimate.caveats}};
}

} // namespace warpglass
