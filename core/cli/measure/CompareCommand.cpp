#include "core/base/Containers.h"
#include "core/cli/Commands.h"
#include "core/cli/RunFlags.h"
#include "core/report/EstimateText.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/tuning/DeviceComparison.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass::cli {
namespace {

using tools::BufferDifference;
using tools::CellDifference;
using tools::DeviceComparison;

std::string bufferText(const BufferDifference &buffer)
{
    constexpr int mostShown = 8;
    TextTable table(TextTable::Alignment::Right);
    if (!buffer.firstCells.empty()) {
        table.addRow({"", "GPU", "Simulator"});
    }
    for (const CellDifference &cell : buffer.firstCells | std::views::take(mostShown)) {
        table.addRow({cell.place, cell.gpu, cell.simulator});
    }
    return fmt::format("{}: {}\n{}", buffer.name, buffer.text(), table.text("  "));
}

Json bufferJson(const BufferDifference &buffer)
{
    const auto cellJson = [](const CellDifference &cell) {
        return Json{{"index", cell.cell.element},
                    {"field", cell.cell.column.empty() ? Json() : Json(cell.cell.column)},
                    {"gpu", cell.gpu},
                    {"simulator", cell.simulator}};
    };
    return {{"name", buffer.name},
            {"count", buffer.cellCount},
            {"different_count", buffer.differentCount},
            {"largest_error", buffer.largestError},
            {"within_rounding", buffer.isRounding},
            {"first", listOf(buffer.firstCells, cellJson)}};
}

ReportSection comparisonSection(const DeviceComparison &comparison)
{
    auto text = sumOf<std::string>(comparison.buffers, bufferText);
    const std::string times = comparison.timesText();
    text += times.empty() ? "" : times + '\n';
    const auto coldTime = [](const Timing &timing) { return timing.cold.median(); };
    const auto ofEstimate = [&comparison](const Estimate &estimate) {
        return estimateJson(estimate, comparison.simulator, comparison.gpu.sourceName());
    };
    const Json json{
        {"measured_ms", orNull(comparison.gpu.outcome->timing, coldTime)},
        {"estimate", orNull(comparison.simulated->estimate, ofEstimate)},
        {"agrees", comparison.agrees()},
        {"same_stdout", comparison.isOutputSame},
        {"buffers", listOf(comparison.buffers, bufferJson)},
        {"findings", listOf(comparison.simulated->findings, [&comparison](const Finding &finding) {
             return findingJson(finding, comparison.gpu.job->image.sourceName);
         })}};
    return sectionWith(text, {{"comparison", json}});
}

class CompareCommand : public Command
{
public:
    void declare(FlagSet &flags) override { m_run.declare(flags); }

    Result<> execute(Report &report) const override
    {
        const auto link = m_run.link.clientOptions();
        WARPGLASS_TRY(link);
        const auto options = m_run.runOptions();
        WARPGLASS_TRY(options);
        if (options->device && options->device->isSimulator()) {
            return fail(ErrorCode::BadArgument, "--device names the GPU to compare the simulator with.");
        }
        experiment::Runner runner(*link);
        Waiter waiter;
        const auto loaded = m_run.load(*options, runner, waiter, report);
        WARPGLASS_TRY(loaded);
        const DeviceComparison comparison =
            waiter.performOn(runner, tools::compareDevices, *loaded, *options);
        addRun(report, comparison.gpu);
        report.printsBuffers = false;
        report.summary = comparison.verdict();
        if (comparison.error) {
            return fail(withFlagsNamed(*comparison.error));
        }
        report.sections.push_back(comparisonSection(comparison));
        if (!comparison.agrees() || !comparison.simulated->findings.empty()) {
            return fail(comparison.simulated->findings.empty() ? ErrorCode::UnmetExpectation
                                                               : ErrorCode::KernelFault,
                        comparison.verdict());
        }
        return comparison.gpu.error ? fail(*comparison.gpu.error) : Result<>();
    }

private:
    RunFlags m_run;
};

} // namespace

std::unique_ptr<Command> makeCompareCommand()
{
    return std::make_unique<CompareCommand>();
}

} // namespace warpglass::cli
