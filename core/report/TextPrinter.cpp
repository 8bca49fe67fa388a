#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/hardware/DeviceProperties.h"
#include "core/report/AnalysisText.h"
#include "core/report/BufferText.h"
#include "core/report/EstimateText.h"
#include "core/report/OccupancyText.h"
#include "core/report/Printers.h"
#include "core/report/TextTable.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass {
namespace {

std::string softwareText(const MachineInfo &machine, const Result<std::vector<CompilerInfo>> &compilers)
{
    TextTable table;
    if (machine.driver) {
        table.addRow({"Driver:", "for CUDA " + toText(*machine.driver)});
    }
    if (machine.cudaProblem) {
        table.addRow({"No GPU:", machine.cudaProblem->message()});
    }
    if (!compilers) {
        table.addRow({"No NVRTC:", compilers.error().message()});
    }
    for (const CompilerInfo &compiler : compilers.value_or(std::vector<CompilerInfo>())) {
        table.addRow({"NVRTC:", fmt::format("{}, {}", toText(compiler.version), compiler.path)});
    }
    return table.text();
}

/// The members of the struct that a parameter is or points to, since `--arg` has to name them.
std::string layoutText(const Type &type)
{
    const Type &layout = type.kind == TypeKind::Pointer ? type.element() : type;
    if (layout.kind != TypeKind::Struct) {
        return {};
    }
    const auto members = mapped(layout.fields, [](const Field &field) {
        return fmt::format("{} at {}", declarationText(field.type, field.name), field.offset);
    });
    const std::size_t padding = layout.paddingBytes();
    return fmt::format("{{{}}}, {}{}", fmt::join(members, "; "), countText(layout.size, "byte"),
                       padding == 0 ? "" : fmt::format(" with {} of padding", padding));
}

std::string kernelText(const KernelInfo &kernel)
{
    TextTable parameters;
    for (const Parameter &parameter : kernel.parameters) {
        parameters.addRow({parameter.name, parameter.type.name, layoutText(parameter.type)});
    }
    return fmt::format("{}: {}, {} shared, {} local\n{}", kernel.name,
                       countText(kernel.registers, "register"), bytesText(kernel.sharedBytes),
                       bytesText(kernel.localBytes), parameters.text("  "));
}

std::string declarationsText(const Compilation &compilation)
{
    std::string text;
    for (const KernelTemplate &kernel : compilation.templates) {
        text += fmt::format("template <{}> {}\n", kernel.parameters, kernel.name);
    }
    for (const VariableInfo &variable : compilation.variables) {
        text +=
            fmt::format("{} {}\n", variable.space == VariableSpace::Constant ? "__constant__" : "__device__",
                        declarationText(variable.type, variable.name));
    }
    return text;
}

std::string outputText(const JobOutcome &outcome)
{
    std::string text = outcome.output;
    if (!text.empty() && !text.ends_with('\n')) {
        text += '\n';
    }
    return outcome.outputCut ? text + "[The kernel printed more than this: its output was cut.]\n" : text;
}

std::string runningText(const std::vector<RunningThreads> &running)
{
    if (running.empty()) {
        return {};
    }
    TextTable table;
    table.addRow({"line", "threads", "the first"});
    for (const RunningThreads &group : running) {
        table.addRow({briefTextOf(group.location), groupedText(group.count), toText(group.first)});
    }
    return "Still running:\n" + table.text("  ");
}

std::string expectationsText(const std::vector<experiment::Comparison> &expectations)
{
    TextTable table;
    for (const experiment::Comparison &comparison : expectations) {
        table.addRow({comparison.passed() ? "met:" : "NOT MET:", comparison.message});
    }
    return table.text();
}

std::string tablesText(const std::vector<TableReading> &tables)
{
    return sumOf<std::string>(tables, [](const TableReading &table) {
        return fmt::format("Read {} for {}{}: {}\n", table.path,
                           table.isExpectation ? "the expectation of " : "", table.name, table.text());
    });
}

std::string occupancyText(const std::vector<Occupancy> &occupancies)
{
    std::vector<std::string> lines;
    for (const Occupancy &occupancy : occupancies) {
        const std::string line = fmt::format("Occupancy of {}: {}. {}.\n", occupancy.kernel.name,
                                             occupancy.text(), needsText(occupancy));
        addOnce(lines, line);
    }
    return sumOf<std::string>(lines);
}

/// Each launch's if there are several, and then the total.
void addCounterSections(const experiment::RunRecord &run, std::vector<std::string> &sections)
{
    const std::size_t launches = run.job ? run.job->launches.size() : 0;
    for (std::size_t index = 0; launches > 1 && index < launches; ++index) {
        if (const LaunchRecord *launch = run.launch(index); launch && launch->profile) {
            const std::string &kernel =
                run.compilation->findKernel(run.job->launches[index].symbol).value()->name;
            sections.push_back(
                profileText(*launch->profile, fmt::format("Counters of launch {} ({})", index + 1, kernel)));
        }
    }
    if (run.outcome->profile) {
        sections.push_back(
            profileText(*run.outcome->profile, launches > 1 ? "Counters of all launches" : "Counters"));
    }
}

std::string launchEstimatesText(const experiment::RunRecord &run)
{
    TextTable table;
    for (std::size_t index = 0; run.outcome->launches.size() > 1 && run.launch(index) != nullptr; ++index) {
        const Estimate &estimate = *run.launch(index)->estimate;
        table.addRow({fmt::format("Launch {}", index + 1), durationText(estimate.milliseconds()),
                      std::string(estimate.limit().label)});
    }
    return table.text("  ");
}

void addRunSections(const Report &report, std::vector<std::string> &sections)
{
    const experiment::RunRecord &run = *report.run;
    sections.push_back(tablesText(run.tables));
    if (run.outcome) {
        sections.push_back(outputText(*run.outcome));
    }
    for (std::size_t index = 0; report.printsBuffers && index < run.results.size(); ++index) {
        sections.push_back(bufferHeading(run.inputs[index], run.results[index]) + '\n'
                           + bufferTable(run.inputs[index], run.results[index]).text("  "));
    }
    if (run.outcome) {
        sections.push_back(runningText(run.outcome->running));
        if (report.printsCounters) {
            addCounterSections(run, sections);
        }
        std::string &notes = sections.emplace_back();
        for (const Finding &note : run.outcome->notes) {
            notes += report.printsCounters || !isAdvice(note) ? findingText(note, run, true) : "";
        }
        notes += run.error && !run.silenced.empty() ? fmt::format("{}\n", trimmed(run.silencedText())) : "";
    }
    if (run.job) {
        sections.push_back(launchesText(*run.job, *run.compilation)
                           + (run.outcome ? occupancyText(run.occupancies) : ""));
    }
    if (run.estimate() != nullptr) {
        sections.push_back(estimateText(*run.estimate(), run.device->id) + launchEstimatesText(run));
    }
    sections.push_back(expectationsText(run.expectations));
}

} // namespace

std::string diagnosticsTextOf(const Report &report)
{
    std::string text;
    if (report.compilation) {
        for (const auto &[severity, file, line, column, message, hint, fix] :
             report.compilation->diagnostics) {
            text += fmt::format("{}{}: {}\n", placeText(file, line, column), severityWord(severity), message);
            text += hint.empty() ? "" : fmt::format("  {}\n", hint);
        }
    }
    return text;
}

std::string textOf(const Report &report)
{
    if (report.listing) {
        return report.listing->text;
    }
    std::vector<std::string> sections;
    if (report.machine && report.compilers) {
        sections.push_back(deviceRowsText(deviceRows(report.machine->devices, report.deviceDetail)));
        sections.push_back(softwareText(*report.machine, *report.compilers));
    }
    if (report.run) {
        addRunSections(report, sections);
    } else if (report.compilation && !report.error && report.exportedFiles.empty()
               && report.sections.empty()) {
        appendTo(sections, mapped(report.kernels, kernelText));
        sections.push_back(declarationsText(*report.compilation));
    }
    appendTo(sections, mapped(report.sections, &ReportSection::text));
    if (!report.error) {
        sections.push_back(report.summary + '\n');
    }
    std::erase(sections, "");
    return fmt::format("{}", fmt::join(sections, "\n"));
}

std::string failureTextOf(const Report &report)
{
    if (!report.error) {
        return {};
    }
    std::string text;
    if (report.run && report.run->outcome) {
        text = fmt::format("Ran on {}.\n", titleOf(*report.run->device));
        const bool isFirstTheError = report.error->code == ErrorCode::KernelFault;
        for (const Finding &finding :
             report.run->outcome->findings | std::views::drop(isFirstTheError ? 1 : 0)) {
            text += findingText(finding, *report.run, false);
        }
    }
    return text + fmt::format("warpglass: {}\n", report.error->message());
}

} // namespace warpglass
