#include "core/worker/Measuring.h"

#include "core/cuda/Nvml.h"
#include "core/measure/DeviceTester.h"
#include "core/measure/LaunchTimer.h"

namespace warpglass::worker {

Result<JobOutcome> launchTimed(Device &device, Execution &execution, const std::stop_token &halt)
{
    measure::TimedWork work{device, execution.module()};
    for (std::uint32_t index = 0; index < execution.buffers().size(); ++index) {
        work.buffers.push_back(&execution.allocationOf(BufferIndex{index}));
    }
    // One more than the most is enough to be refused, and a job may have billions.
    for (auto call = execution.nextCall(); call && work.calls.size() <= measure::mostTimedLaunches;
         call = execution.nextCall()) {
        work.calls.push_back(std::move(*call));
    }
    return measure::timeLaunches(work, *execution.job().timing, halt);
}

void serveMeasuring(Server &server)
{
    // Starting NVML takes far longer than a reading, so it is kept.
    const auto nvml = std::make_shared<std::unique_ptr<cuda::Nvml>>();
    server.answerSideRequest<protocol::ReadGpuStatus>(
        [nvml](const protocol::ReadGpuStatus &question) -> Result<GpuStatus> {
            if (!*nvml) {
                auto opened = cuda::Nvml::open();
                WARPGLASS_TRY(opened);
                *nvml = std::move(*opened);
            }
            return (*nvml)->status(question.uuid);
        });
    server.answer<protocol::TestDevice>([&server](protocol::TestDevice request, const std::stop_token &halt) {
        return server.device(request.device).and_then([&](Device *device) {
            return measure::testDevice(*device, request.scope, halt);
        });
    });
}

} // namespace warpglass::worker
