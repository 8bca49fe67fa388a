#include "core/worker/Simulating.h"

#include "core/analysis/AnalysisRun.h"
#include "core/worker/JobEstimator.h"

namespace warpglass::worker {
namespace {

sim::LoadedModule &moduleOf(const Execution &execution)
{
    return dynamic_cast<sim::LoadedModule &>(execution.module());
}

/// Runs the job again from its start, and says whether all launches finished without a finding.
bool repeatsCleanly(Execution &execution, analysis::AnalysisRun &analysisRun, const sim::Heap &heap,
                    const std::stop_token &halt)
{
    moduleOf(execution).memory().heap() = heap;
    if (!moduleOf(execution).resetVariables() || !execution.rewind()) {
        return false;
    }
    const auto launch = [&](const KernelCall &call) {
        Result<LaunchOutcome> outcome = analysisRun.launch(call, halt);
        if (outcome && analysisRun.findings().hasFindings()) {
            outcome->end = LaunchEnd::Faulted;
        }
        return outcome;
    };
    const Result<JobOutcome> outcome = execution.launchAll(launch, 0, halt);
    return outcome && outcome->end == LaunchEnd::Finished;
}

Result<LaunchOutcome> launchEstimated(const Execution &execution, analysis::AnalysisRun &analysisRun,
                                      JobEstimator &estimator, const KernelCall &call,
                                      const std::stop_token &halt)
{
    if (execution.job().analyses.samplesBlocks) {
        return estimator.launchSample(moduleOf(execution), call, halt);
    }
    Result<LaunchOutcome> outcome = analysisRun.launch(call, halt, std::array{estimator.observer()});
    estimator.addLaunch(call.id);
    return outcome;
}

} // namespace

std::vector<analysis::WatchedBuffer> watchedBuffers(const Execution &execution)
{
    std::vector<analysis::WatchedBuffer> watched;
    for (std::uint32_t index = 0; index < execution.buffers().size(); ++index) {
        const Buffer &input = execution.job().buffers[index].input;
        watched.push_back({input.name, execution.allocationOf(BufferIndex{index}).address(),
                           execution.buffers()[index].result->bytes().size(), input.element, input.written});
    }
    return watched;
}

void nameAsSwapped(const Execution &execution)
{
    for (std::uint32_t index = 0; index < execution.buffers().size(); ++index) {
        if (const JobBuffer &buffer = execution.job().buffers[index]; buffer.variableSymbol.empty()) {
            moduleOf(execution).memory().rename(execution.allocationOf(BufferIndex{index}).address(),
                                                buffer.input.name);
        }
    }
}

Result<JobOutcome> launchSimulated(Execution &execution, std::size_t maxOutputBytes,
                                   const std::stop_token &halt)
{
    std::optional<analysis::AnalysisRun> analysisRun;
    if (const Analyses analyses = execution.job().analyses; analyses.any()) {
        analysisRun.emplace(moduleOf(execution), analyses, watchedBuffers(execution),
                            execution.job().launches.size());
    }
    std::optional<JobEstimator> estimator;
    if (execution.job().analyses.estimate) {
        estimator.emplace(execution.job());
    }
    const auto launch = [&](const KernelCall &call) {
        nameAsSwapped(execution);
        if (estimator) {
            return launchEstimated(execution, *analysisRun, *estimator, call, halt);
        }
        return analysisRun ? analysisRun->launch(call, halt) : execution.module().launch(call, halt);
    };
    const sim::Heap heap =
        execution.job().analyses.followRacyReads ? moduleOf(execution).memory().heap() : sim::Heap();
    Result<JobOutcome> outcome = execution.launchAll(launch, maxOutputBytes, halt);
    if (!outcome || !analysisRun) {
        return outcome;
    }
    const auto second = outcome->end == LaunchEnd::Finished ? analysisRun->followRacyReads() : nullptr;
    if (second && repeatsCleanly(execution, *second, heap, halt)) {
        analysisRun->excuseRacyReads();
    }
    analysisRun->conclude(*outcome);
    if (estimator) {
        estimator->conclude(*outcome);
    }
    return outcome;
}

} // namespace warpglass::worker
