#include "core/worker/Running.h"

#include "core/base/Stopwatch.h"
#include "core/worker/Measuring.h"

namespace warpglass::worker {
namespace {

Result<> execute(Server &server, const protocol::Run &run, std::span<const HostBuffer> buffers,
                 const LaunchJob &launchJob, const std::stop_token &halt)
{
    Stopwatch watch;
    JobTimes times;
    const Result<Device *> device = server.device(run.job.device);
    WARPGLASS_TRY(device);
    Execution execution(**device, run.job, buffers);
    WARPGLASS_TRY(execution.load());
    times.load = watch.lap();
    WARPGLASS_TRY(execution.rewind());
    times.copyIn = watch.lap();
    server.reply(protocol::Started{});
    const Result<JobOutcome> outcome = run.job.timing
                                           ? launchTimed(**device, execution, halt)
                                           : launchJob(execution, server.limits().outputBytes, halt);
    WARPGLASS_TRY(outcome);
    times.launches = watch.lap();
    server.reply(*outcome);
    if (!protocol::buffersSurvive(run.job.device, outcome->end)) {
        return {};
    }
    watch.lap();
    WARPGLASS_TRY(execution.collectResults());
    times.copyOut = watch.lap();
    server.replyWithResults({execution.places(), times}, run.transfers, buffers);
    return {};
}

} // namespace

Result<JobOutcome> launchPlainly(Execution &execution, std::size_t maxOutputBytes,
                                 const std::stop_token &halt)
{
    if (execution.job().analyses.any()) {
        return fail(ErrorCode::BadArgument, "Checks, counters and traces need the simulator.");
    }
    const auto launch = [&](const KernelCall &call) { return execution.module().launch(call, halt); };
    return execution.launchAll(launch, maxOutputBytes, halt);
}

void serveRuns(Server &server, std::function<MachineInfo()> survey, LaunchJob launchJob)
{
    server.answer<protocol::ListDevices>(
        [survey = std::move(survey)](protocol::ListDevices, const std::stop_token &) {
            return Result<MachineInfo>(survey());
        });
    server.answer<protocol::OpenDevice>(
        [&server](const protocol::OpenDevice &request, const std::stop_token &) -> Result<protocol::Done> {
            WARPGLASS_TRY(server.device(request.device));
            return protocol::Done{};
        });
    server.takeJob<protocol::Run>(
        [&server, launchJob = std::move(launchJob)](
            const protocol::Run &run, std::span<const HostBuffer> buffers, const std::stop_token &halt) {
            return execute(server, run, buffers, launchJob, halt);
        });
}

} // namespace warpglass::worker
