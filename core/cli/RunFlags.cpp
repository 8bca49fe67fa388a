#include "core/cli/RunFlags.h"

#include "core/experiment/files/GpuProfileFile.h"

namespace warpglass::cli {
namespace {

using experiment::Experiment;

Result<> addExpectations(const RunFlags &flags, Experiment &experiment)
{
    const auto expected = valuesOfFlag("--expect", flags.expectations, experiment);
    WARPGLASS_TRY(expected);
    for (const auto &[name, values] : *expected) {
        experiment.expectations[name].values = values;
        experiment.expectations[name].reference.reset();
    }
    for (auto &[name, expectation] : experiment.expectations) {
        if (flags.tolerance) {
            expectation.tolerance = {*flags.tolerance, *flags.tolerance};
        }
    }
    return {};
}

} // namespace

void SuppressionFlag::declare(FlagSet &flags)
{
    flags.addText({"--suppressions", "FILE",
                   "Silence known findings, with a line such as `race kernel.cu:12` for each"},
                  path);
}

Result<std::vector<experiment::Suppression>> SuppressionFlag::load() const
{
    return path ? experiment::readSuppressions(*path) : std::vector<experiment::Suppression>();
}

void RunFlags::declare(FlagSet &flags)
{
    experiment.declare(flags);
    flags.addText(
        {"--device", "auto|sim[:GPU]|ORDINAL",
         "auto is the best GPU, else the simulator. sim:t4 stands for a T4, and sim:FILE.toml for any GPU"},
        device);
    flags.addList({"--expect", "NAME=VALUE", "What a buffer should hold after the run"}, expectations);
    flags.addReal({"--tolerance", "ERROR", "The absolute and relative error that expectations allow"},
                  tolerance, 0, 1e30);
    flags.addInteger({"--threads", "N", "The simulator's host threads (one for each core)"}, threads, 1,
                     1024);
    flags.addReal({"--timeout", "SECONDS", "Stop kernels after this long (30). 0 is never"}, timeoutSeconds,
                  0, 1e6);
    flags.addSwitch("--no-check", skipsChecks, "Simulate faster, without looking for races and unset values");
    suppressions.declare(flags);
    link.declare(flags);
}

Result<experiment::RunOptions> RunFlags::runOptions() const
{
    const auto chosen = experiment::loadDevice(device);
    WARPGLASS_TRY(chosen);
    const auto rules = suppressions.load();
    WARPGLASS_TRY(rules);
    return experiment::RunOptions{.device = *chosen,
                                  .hostThreads = threads,
                                  .timeout = timeLimitOf(timeoutSeconds),
                                  .checksWhereSimulated = !skipsChecks,
                                  .suppressions = *rules};
}

Result<Experiment> RunFlags::load(const experiment::RunOptions &options, experiment::Runner &runner,
                                  Waiter &waiter, Report &report) const
{
    auto loaded = experimentFor(experiment);
    WARPGLASS_TRY(loaded);
    WARPGLASS_TRY(addExpectations(*this, *loaded));
    if (loaded->usesDefaults) {
        WARPGLASS_TRY(compileWithFlags(experiment, *loaded, options.device, runner, waiter, report));
    }
    return loaded;
}

Error withFlagsNamed(Error error, const experiment::RunRecord &run)
{
    const bool checksTookTime = error.code == ErrorCode::TimedOut && run.job && run.job->analyses.check;
    if (error.code == ErrorCode::Unchecked || checksTookTime) {
        error.hint += " --timeout sets the time, and --no-check runs without the checks.";
    }
    return error;
}

const experiment::RunRecord &addRun(Report &report, experiment::RunRecord run)
{
    report.compilation = run.compilation;
    if (run.compilation) {
        report.kernels = run.compilation->kernels;
    }
    report.summary = run.verdict();
    return report.run.emplace(std::move(run));
}

} // namespace warpglass::cli
