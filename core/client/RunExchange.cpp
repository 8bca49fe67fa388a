#include "core/client/RunExchange.h"

namespace warpglass::client {
namespace {

Result<JobOutcome> halt(Worker &worker, const DeviceId &device, Clock::time_point began)
{
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - began;
    if (device.isSimulator() && worker.halt()) {
        return worker.receive<JobOutcome>();
    }
    // Nothing stops a GPU's kernel but the end of its process.
    worker.hangUp();
    return JobOutcome{.end = LaunchEnd::Halted, .milliseconds = elapsed.count()};
}

Result<JobResult> awaitOutcome(Worker &worker, const DeviceId &device,
                               std::optional<std::chrono::milliseconds> timeout, const std::stop_token &stop)
{
    const Clock::time_point began = Clock::now();
    const bool inTime = worker.waitForReply(stop, timeout ? began + *timeout : Clock::time_point::max());
    auto outcome = inTime ? worker.receive<JobOutcome>() : halt(worker, device, began);
    WARPGLASS_TRY(outcome);
    const bool timedOut = outcome->end == LaunchEnd::Halted && !stop.stop_requested();
    return JobResult{.outcome = std::move(*outcome), .timedOut = timedOut};
}

} // namespace

Result<JobResult> runJob(Worker &worker, const Job &job, ResultMemory *recycled,
                         std::optional<std::chrono::milliseconds> timeout, const std::stop_token &stop)
{
    JobTransfer transfer(job, recycled);
    WARPGLASS_TRY(transfer.send<protocol::Started>(worker, protocol::Run{}, stop));
    auto result = awaitOutcome(worker, job.device, timeout, stop);
    WARPGLASS_TRY(result);
    if (!protocol::buffersSurvive(job.device, result->outcome.end)) {
        worker.hangUp();
    }
    if (worker.isConnected()) {
        // What a halted kernel left behind is worth having, unless it has to come over a link.
        auto buffers = transfer.receiveResults(worker, std::move(result->outcome.written),
                                               worker.isRemote() ? stop : std::stop_token());
        if (buffers) {
            result->buffers = std::move(*buffers);
            result->times = transfer.times();
        } else if (result->outcome.end == LaunchEnd::Finished) {
            return fail(buffers.error());
        }
    }
    return result;
}

} // namespace warpglass::client
