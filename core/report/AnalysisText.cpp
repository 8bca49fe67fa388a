#include "core/report/AnalysisText.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {
namespace {

using enum Counter;

std::string totalsText(const Counts &total)
{
    TextTable table(TextTable::Alignment::Right);
    for (const CounterInfo &info : counterInfos()) {
        if (total[info.counter] != 0) {
            table.addRow({std::string(info.label), groupedText(total[info.counter])});
        }
    }
    table.addRow({"Active lanes, of 32", fmt::format("{:.1f}", total.activeLanes())});
    return table.text("  ");
}

/// From the current folder, if it lies below that.
std::string nearPath(const std::string &path)
{
    std::error_code unknown;
    const std::string folder = std::filesystem::current_path(unknown) / "";
    return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

} // namespace

TextTable linesTable(const Profile &profile)
{
    TextTable table(TextTable::Alignment::Right);
    table.addRow({"line", "instructions", "lanes", "divergent", "requests", "sectors", "wavefronts",
                  "conflicts", "atomics"});
    for (const LineCounts &line : profile.lines) {
        const auto sum = [&](std::initializer_list<Counter> counters) {
            const auto count =
                sumOf<std::uint64_t>(counters, [&](Counter each) { return line.counts[each]; });
            return count == 0 ? "" : groupedText(count);
        };
        table.addRow({line.location ? briefTextOf(line.location) : "other", sum({Instructions}),
                      fmt::format("{:.1f}", line.counts.activeLanes()), sum({DivergentBranches}),
                      sum({GlobalLoadRequests, GlobalStoreRequests}),
                      sum({GlobalLoadSectors, GlobalStoreSectors}),
                      sum({SharedLoadWavefronts, SharedStoreWavefronts}), sum({SharedBankConflicts}),
                      sum({GlobalAtomics, SharedAtomics})});
    }
    return table;
}

std::string profileText(const Profile &profile, const std::string &subject)
{
    return fmt::format("{}, of PTX on the simulator:\n{}\n{}", subject, totalsText(profile.total()),
                       linesTable(profile).text("  "));
}

std::string launchesText(const Job &job, const Compilation &compilation)
{
    std::string text;
    for (const JobLaunch &launch : job.launches) {
        const auto &[grid, block, sharedBytes] = launch.shape;
        text +=
            fmt::format("Launch of {}: grid {}, block {}{}.\n",
                        compilation.findKernel(launch.symbol).value()->name, toText(grid), toText(block),
                        sharedBytes > 0 ? fmt::format(", {} shared", countText(sharedBytes, "byte")) : "");
    }
    return text;
}

std::string findingText(const Finding &finding, const experiment::RunRecord &run, bool isNote)
{
    const std::string launch = run.launchText(finding);
    const std::string file = finding.location.file(run.sourceName());
    return fmt::format("{}{}{}{}: {}\n",
                       placeText(run.program ? nearPath(file) : file, finding.location.line, 0),
                       isNote ? "note: " : "", kindWord(finding.kind), launch.empty() ? "" : " in " + launch,
                       finding.message);
}

std::string placeText(const std::string &file, int line, int column)
{
    std::string place = file;
    if (line > 0) {
        place += fmt::format(":{}", line);
    }
    if (column > 0) {
        place += fmt::format(":{}", column);
    }
    return place.empty() ? place : place + ": ";
}

} // namespace warpglass
