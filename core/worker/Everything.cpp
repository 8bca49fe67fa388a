#include "core/worker/Families.h"

#include "core/cuda/Driver.h"
#include "core/sim/Simulator.h"
#include "core/worker/Compiling.h"
#include "core/worker/Debugging.h"
#include "core/worker/ExamineDriver.h"
#include "core/worker/Measuring.h"
#include "core/worker/Running.h"
#include "core/worker/Simulating.h"

namespace warpglass::worker {
namespace {

Result<std::unique_ptr<Device>> openAnyDevice(const DeviceId &id)
{
    return id.ordinal ? cuda::openGpu(*id.ordinal) : sim::openSimulator();
}

MachineInfo surveyAllDevices()
{
    MachineInfo machine = cuda::describeGpus();
    machine.devices.push_back(sim::simulatorInfo());
    return machine;
}

Result<JobOutcome> launchAnywhere(Execution &execution, std::size_t maxOutputBytes,
                                  const std::stop_token &halt)
{
    const auto launch = execution.job().device.isSimulator() ? launchSimulated : launchPlainly;
    return launch(execution, maxOutputBytes, halt);
}

} // namespace

void serveEverything()
{
    Server server(openAnyDevice);
    serveDriverFacts(server);
    serveRuns(server, surveyAllDevices, launchAnywhere);
    serveCompiling(server);
    serveMeasuring(server);
    serveDebugging(server);
    server.serve();
}

} // namespace warpglass::worker
