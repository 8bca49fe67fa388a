#include "core/experiment/debug/DebugJob.h"

namespace warpglass::experiment {

QFuture<Result<DebugJob>> debugJobFor(Runner &runner, Experiment experiment, std::optional<Job> ran,
                                      std::stop_token stop)
{
    const auto work = [experiment = std::move(experiment),
                       ran = std::move(ran)](client::Client &client, FillCache &fills,
                                             const Progress &progress) -> Result<DebugJob> {
        const auto simulator = chooseTarget(client, DeviceId::simulator(), progress.stop);
        WARPGLASS_TRY(simulator);
        CompileRequest request = compileRequestFor(experiment, simulator->target);
        request.withDebugImage = true;
        const auto compiled = client.compile(std::move(request), progress.stop).result();
        WARPGLASS_TRY(compiled);
        const Compilation &compilation = **compiled;
        WARPGLASS_TRY(compilation.check());
        if (!compilation.debugImage) {
            return fail(ErrorCode::Unsupported,
                        "This source only compiles optimised, so it cannot be debugged.");
        }
        Binding binding =
            ran ? Binding{*ran}
                : bindExperiment(withDefaults(experiment, compilation, Defaults::Working), compilation,
                                 simulator->info, fills, progress, AfterProblem::FillNothing);
        if (!binding.problems.empty()) {
            return fail(binding.problems.front().error);
        }
        binding.job.image = *compilation.debugImage;
        return DebugJob{std::move(binding.job), compilation.deviceFiles};
    };
    return runner.perform(std::move(stop), work);
}

} // namespace warpglass::experiment
