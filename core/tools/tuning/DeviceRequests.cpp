#include "core/tools/tuning/DeviceRequests.h"

#include "core/client/RequestChannel.h"

namespace warpglass::tools {

QFuture<Result<GpuStatus>> readGpuStatus(client::Client &client, const DeviceInfo &gpu)
{
    return client.runChannel().askSideRequest<GpuStatus>(protocol::ReadGpuStatus{gpu.uuid});
}

QFuture<Result<DeviceTest>> testDevice(client::Client &client, const DeviceId &device, DeviceTestScope scope,
                                       std::stop_token stop)
{
    return client.runChannel().ask<DeviceTest>(protocol::TestDevice{device, scope}, std::move(stop));
}

} // namespace warpglass::tools
