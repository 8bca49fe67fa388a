#include "core/cli/Commands.h"
#include "core/cli/ReportFiles.h"
#include "core/cli/RunFlags.h"
#include "core/cli/Saves.h"
#include "core/cli/debug/Explaining.h"

#include <ranges>

namespace warpglass::cli {
namespace {

class RunCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        m_run.declare(flags);
        flags.addList({"--save", "NAME=FILE", "Write a buffer or a variable after the run"}, m_saves);
        flags.addSwitch("--check", m_analyses.check,
                        "Run on the simulator, which looks for races, unset values and more");
        flags.addSwitch("--profile", m_analyses.profile,
                        "Count instructions and memory traffic, on the simulator");
        flags.addSwitch("--estimate", m_analyses.estimate, "Estimate a GPU's time, on the simulator");
        flags.addSwitch("--estimate-only", m_analyses.samplesBlocks,
                        "The same from a sample of the blocks, with no results and no checks");
        flags.addText(
            {"--explain", "NAME[INDEX]", "Say who wrote an element and what it had read, on the simulator"},
            m_explained);
        flags.addText({"--save-all", "FOLDER", "Write every buffer and variable there, as NAME.npy"},
                      m_saveFolder);
        m_reports.declare(flags);
    }

    Result<> execute(Report &report) const override
    {
        WARPGLASS_TRY(m_reports.applyTo(report));
        const auto link = m_run.link.clientOptions();
        WARPGLASS_TRY(link);
        const auto options = runOptions();
        WARPGLASS_TRY(options);
        auto saves = parseSaves(m_saves);
        WARPGLASS_TRY(saves);

        experiment::Runner runner(*link);
        Waiter waiter;
        const auto experiment = m_run.load(*options, runner, waiter, report);
        WARPGLASS_TRY(experiment);
        const experiment::RunRecord &run =
            addRun(report, waiter.resultOf(runner.run(*experiment, *options, waiter.token())));
        report.printsCounters = m_analyses.profile;
        report.sources = {experiment->source};
        if (run.compilation) {
            std::ranges::copy(run.compilation->deviceFiles | std::views::drop(1),
                              std::back_inserter(report.sources));
        }

        for (const Buffer &result : m_saveFolder ? run.results : std::span<const Buffer>()) {
            saves->push_back({result.name, std::filesystem::path(*m_saveFolder) / (result.name + ".npy")});
        }
        const Result<> saved =
            saves->empty() ? Result<>()
                           : saveResults(*saves, run, inputFilesOf(m_run.experiment, *experiment), waiter);
        if (m_explained && run.outcome && run.outcome->end != LaunchEnd::Halted) {
            WARPGLASS_TRY(addExplanation(report, *m_explained, waiter));
        }
        WARPGLASS_TRY(saved);
        if (!run.error && !m_analyses.samplesBlocks) {
            report.summary += run.isChecked() ? " The checks found no defect." : " It was not checked.";
        }
        return run.error ? fail(withFlagsNamed(*run.error, run)) : Result<>();
    }

private:
    Result<experiment::RunOptions> runOptions() const
    {
        auto options = m_run.runOptions();
        WARPGLASS_TRY(options);
        if (m_analyses.check && m_run.skipsChecks) {
            return fail(ErrorCode::BadArgument, "--check and --no-check contradict each other.",
                        "Leave out one of them.");
        }
        const bool needsResults = m_analyses.check || m_analyses.profile || m_explained || m_saveFolder
                                  || !m_saves.empty() || !m_run.expectations.empty();
        if (m_analyses.samplesBlocks && needsResults) {
            return fail(ErrorCode::BadArgument,
                        "--estimate-only leaves most blocks out, so there is nothing to check, count, "
                        "explain, save or expect.",
                        "Give --estimate to run them all.");
        }
        options->analyses = m_analyses;
        options->analyses.estimate |= m_analyses.samplesBlocks;
        options->picturesWhereSimulated = m_reports.wantsPage();
        if (options->analyses.any() || m_explained) {
            options->device = options->device.value_or(DeviceId::simulator());
            if (!options->device->isSimulator()) {
                return fail(ErrorCode::BadArgument,
                            "--check, --profile, --estimate and --explain need the simulator.",
                            "Leave out --device, or give --device sim.");
            }
        }
        return options;
    }

    RunFlags m_run;
    std::vector<std::string> m_saves; ///< Each is NAME=FILE.
    std::optional<std::string> m_saveFolder;
    ReportFlags m_reports;
    Analyses m_analyses;
    std::optional<std::string> m_explained;
};

} // namespace

std::unique_ptr<Command> makeRunCommand()
{
    return std::make_unique<RunCommand>();
}

} // namespace warpglass::cli
