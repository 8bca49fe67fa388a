#include "core/cli/Commands.h"
#include "core/cli/Overrides.h"
#include "core/tools/export/HostProgram.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

namespace warpglass::cli {
namespace {

Result<> addListing(const tools::HostProgram &program, Report &report)
{
    if (!program.dataFiles.empty()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The buffer {} is so long that it needs a file beside the program.",
                                program.dataFiles.front().second.name),
                    "Give --output FILE.cu.");
    }
    report.listing = {"program", program.text()};
    report.summary = "Exported the program.";
    return {};
}

Result<> save(const tools::HostProgram &program, const std::string &output,
              const experiment::InputFiles &inputs, Waiter &waiter, Report &report)
{
    WARPGLASS_TRY(waiter.perform(
        [&](const Progress &progress) { return saveHostProgram(program, output, inputs, progress); }));
    report.exportedFiles = {output};
    std::ranges::copy(program.dataFiles | std::views::keys, std::back_inserter(report.exportedFiles));
    report.summary =
        fmt::format("Wrote {}. The first lines say how to build it.", fmt::join(report.exportedFiles, ", "));
    return {};
}

class ExportCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        m_experiment.declare(flags);
        flags.addText({"-o,--output", "FILE.cu", "The program's file (standard output)"}, m_output);
    }

    Result<> execute(Report &report) const override
    {
        const auto given = experimentFor(m_experiment);
        WARPGLASS_TRY(given);
        experiment::Runner runner;
        Waiter waiter;
        const auto device = compileWithFlags(m_experiment, *given, {}, runner, waiter, report);
        WARPGLASS_TRY(device);

        WARPGLASS_TRY(checkDefaultGrids(*given, *report.compilation, experiment::Defaults::LaunchSite));
        const experiment::Experiment complete =
            withDefaults(*given, *report.compilation, experiment::Defaults::LaunchSite);
        const experiment::Binding binding =
            waiter.resultOf(runner.bind(complete, report.compilation, *device, waiter.token()));
        if (!binding.problems.empty()) {
            return fail(binding.problems.front().error);
        }
        const std::string name = m_output.empty() ? "program.cu" : std::filesystem::path(m_output).filename();
        const auto program = tools::hostProgramFor(complete, *report.compilation, binding.job, name);
        WARPGLASS_TRY(program);
        if (m_output.empty()) {
            return addListing(*program, report);
        }
        experiment::InputFiles inputs = inputFilesOf(m_experiment, *given);
        inputs.addHeadersOf(*report.compilation);
        return save(*program, m_output, inputs, waiter, report);
    }

private:
    ExperimentFlags m_experiment;
    std::string m_output; ///< Empty means standard output.
};

} // namespace

std::unique_ptr<Command> makeExportCommand()
{
    return std::make_unique<ExportCommand>();
}

} // namespace warpglass::cli
