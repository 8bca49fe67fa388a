#pragma once

#include "core/client/Client.h"
#include "core/model/DeviceTest.h"

/// What can be asked of a GPU apart from any experiment. No call waits.
namespace warpglass::tools {

/// It does not wait for a run to end, and creates no context on the GPU.
QFuture<Result<GpuStatus>> readGpuStatus(client::Client &client, const DeviceInfo &gpu);

/// It takes its turn with runs.
QFuture<Result<DeviceTest>> testDevice(client::Client &client, const DeviceId &device, DeviceTestScope scope,
                                       std::stop_token stop);

} // namespace warpglass::tools
