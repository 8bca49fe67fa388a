#include "core/worker/Families.h"

#include "core/cuda/Driver.h"
#include "core/worker/ExamineDriver.h"
#include "core/worker/Measuring.h"
#include "core/worker/Running.h"

namespace warpglass::worker {

void serveGpusOnly()
{
    Server server([](const DeviceId &id) -> Result<std::unique_ptr<Device>> {
        if (id.isSimulator()) {
            return fail(ErrorCode::NoDevice, "This worker has no simulator.", "Use this computer's.");
        }
        return cuda::openGpu(*id.ordinal);
    });
    serveDriverFacts(server);
    serveRuns(server, cuda::describeGpus, launchPlainly);
    serveMeasuring(server);
    server.serve();
}

} // namespace warpglass::worker
