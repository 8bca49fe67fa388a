#include "core/report/DeviceJson.h"

#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Peaks.h"
#include "core/report/Json.h"

namespace warpglass {
namespace {

struct PropertyJson
{
    Json operator()(std::monostate /*missing*/) const { return {}; }
    Json operator()(Dim3 extent) const { return tripleJson(extent); }
    Json operator()(const auto &value) const { return value; }
};

} // namespace

Json deviceJson(const DeviceInfo &device)
{
    Json json{{"id", toText(device.id)}, {"name", device.name}, {"simulated", device.id.isSimulator()}};
    for (const DeviceProperty &property : propertiesOf(device)) {
        json[std::string(property.key)] = std::visit(PropertyJson(), property.value);
    }
    return json;
}

Json deviceJsonInFull(const DeviceInfo &device)
{
    Json json = deviceJson(device);
    const Peaks peaks = peaksOf(device);
    json["peaks"] = {{"fp32_operations_per_second", orNull(peaks.singleOperationsPerSecond)},
                     {"fp64_operations_per_second", orNull(peaks.doubleOperationsPerSecond)},
                     {"memory_bytes_per_second", orNull(peaks.memoryBytesPerSecond)},
                     {"link_bytes_per_second", orNull(peaks.linkBytesPerSecond)}};
    json["peers"] = listOf(device.peers, [](int ordinal) { return toText(DeviceId::gpu(ordinal)); });
    json["attributes"] = Json::object();
    for (const DeviceAttribute &attribute : device.attributes) {
        json["attributes"][attribute.name] = attribute.value;
    }
    return json;
}

std::string devicesJsonText(std::span<const DeviceInfo> devices)
{
    return documentText({{"format", 1}, {"devices", listOf(devices, deviceJsonInFull)}});
}

} // namespace warpglass
