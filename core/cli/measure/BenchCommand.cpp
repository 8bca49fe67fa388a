#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/RunFlags.h"
#include "core/cli/measure/TimingFlags.h"
#include "core/hardware/Peaks.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"
#include "core/tools/tuning/Benchmark.h"

namespace warpglass::cli {
namespace {

using tools::Benchmark;

Json samplesJson(const Samples &samples)
{
    if (samples.sorted.empty()) {
        return {};
    }
    return {{"median_ms", samples.median()},   {"min_ms", samples.quantile(0)},
            {"q1_ms", samples.quantile(0.25)}, {"q3_ms", samples.quantile(0.75)},
            {"max_ms", samples.quantile(1)},   {"spread", samples.spread()},
            {"noise", samples.noise()},        {"samples", samples.sorted.size()},
            {"settled", samples.isSettled}};
}

ReportSection timingSection(const Timing &timing)
{
    TextTable table(TextTable::Alignment::Right);
    table.addRow({"", "Median", "Spread", "Fastest", "Slowest", "Samples"});
    for (const auto &[label, samples] :
         {std::pair("Cold L2", &timing.cold), std::pair("Warm L2", &timing.warm)}) {
        table.addRow({label, durationText(samples->median()), percentText(samples->spread()),
                      durationText(samples->quantile(0)), durationText(samples->quantile(1)),
                      groupedText(samples->sorted.size())});
    }
    std::string text = table.text();
    for (const std::string &warning : timing.warnings()) {
        text += fmt::format("Warning: {}\n", warning);
    }
    const Json json{{"cold", samplesJson(timing.cold)},
                    {"warm", samplesJson(timing.warm)},
                    {"timer_ms", timing.timerMilliseconds},
                    {"throttling", listOf(timing.throttling, throttleWord)},
                    {"lowest_clock_hertz", orNull(timing.lowestClockHertz)},
                    {"warnings", timing.warnings()}};
    return sectionWith(text, {{"timing", json}});
}

ReportSection timelineSection(const std::vector<tools::Phase> &phases)
{
    TextTable table(TextTable::Alignment::Right);
    Json json;
    for (const tools::Phase &phase : phases) {
        table.addRow({std::string(phase.label), durationText(phase.milliseconds)});
        json[fmt::format("{}_ms", phase.key)] = phase.milliseconds;
    }
    return sectionWith("The first run, by the host's clock\n" + table.text("  "), {{"timeline", json}});
}

Json rooflineJson(const Benchmark &result)
{
    const tools::Workload &workload = *result.workload;
    Json json{
        {"operations", orNull(workload.operations, std::mem_fn(&tools::Amount::number))},
        {"operations_source", workload.operations ? Json(sourceWord(workload.operations->source)) : Json()},
        {"bytes", workload.bytes.number},
        {"bytes_source", sourceWord(workload.bytes.source)},
        {"requested_bytes", orNull(workload.requestedBytes)},
        {"estimated", result.timing() == nullptr},
        {"provenance", workload.provenance()},
        {"bytes_per_second", orNull(result.bytesPerSecond())}};
    if (result.roofs) {
        json["roofs"] = {{"memory_bytes_per_second", result.roofs->sustained(CopyRoute::OnDevice)},
                         {"fp32_operations_per_second", result.roofs->singleOperationsPerSecond},
                         {"fp64_operations_per_second", result.roofs->doubleOperationsPerSecond}};
    }
    if (const auto point = result.point()) {
        json["operations_per_byte"] = point->operationsPerByte;
        json["operations_per_second"] = point->operationsPerSecond;
        json["roof"] = roofWord(point->lowest);
        json["share_of_roof"] = point->operationsPerSecond / point->roof;
    }
    return json;
}

ReportSection rooflineSection(const Benchmark &result)
{
    std::string text = result.bandwidthText();
    text = text.empty() ? text : fmt::format("Bandwidth: {}\n", text);
    if (const auto point = result.point()) {
        text +=
            fmt::format("Roofline{}: {}.\n", result.timing() != nullptr ? "" : ", estimated", point->text());
    }
    return sectionWith(text + result.workload->provenance() + '\n', {{"roofline", rooflineJson(result)}});
}

class BenchCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        m_run.declare(flags);
        m_timing.declare(flags, TimingPlan());
        flags.addText(
            {"--operations", "FORMULA", "The run's floating-point operations, such as 2*n^3 (counted)"},
            m_operations);
        flags.addText({"--bytes", "FORMULA", "The bytes that it must move, such as 12*n (counted)"}, m_bytes);
    }

    Result<> execute(Report &report) const override
    {
        const auto link = m_run.link.clientOptions();
        WARPGLASS_TRY(link);
        const auto run = m_run.runOptions();
        WARPGLASS_TRY(run);
        experiment::Runner runner(*link);
        Waiter waiter;
        const auto loaded = m_run.load(*run, runner, waiter, report);
        WARPGLASS_TRY(loaded);
        const tools::BenchmarkOptions options{*run, m_timing.appliedTo({}), m_operations, m_bytes};
        const Benchmark result = waiter.performOn(runner, tools::benchmark, *loaded, options);

        addRun(report, result.run);
        report.printsBuffers = false;
        report.summary = result.verdict();
        if (const auto phases = tools::timelineOf(result.run); !phases.empty()) {
            report.sections.push_back(timelineSection(phases));
        }
        if (result.timing() != nullptr) {
            report.sections.push_back(timingSection(*result.timing()));
        }
        if (result.workload) {
            report.sections.push_back(rooflineSection(result));
        }
        return result.run.error ? fail(withFlagsNamed(*result.run.error, result.run)) : Result<>();
    }

private:
    RunFlags m_run;
    TimingFlags m_timing;
    std::string m_operations;
    std::string m_bytes;
};

} // namespace

std::unique_ptr<Command> makeBenchCommand()
{
    return std::make_unique<BenchCommand>();
}

} // namespace warpglass::cli
