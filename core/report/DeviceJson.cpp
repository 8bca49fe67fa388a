#include "core/report/DeviceJson.h"

#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Peaks.h"
#include "core/report/Report.h"

#include <nlohmann/json.hpp>

namespace warpglass {
namespace {

struct PropertyJson
{
    Json operator()(std::monostate /*missing*/) const { return {}; }
    Json operator()(Dim3 extent) const { return {extent.x, extent.y, extent.z}; }
    Json operator()(const auto &value) const { return value; }
};

Json rateJson(std::optional<double> rate)
{
    return rate ? Json(*rate) : Json();
}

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
    json["peaks"] = {{"fp32_operations_per_second", rateJson(peaks.singleOperationsPerSecond)},
                     {"fp64_operations_per_second", rateJson(peaks.doubleOperationsPerSecond)},
                     {"memory_bytes_per_second", rateJson(peaks.memoryBytesPerSecond)},
                     {"link_bytes_per_second", rateJson(peaks.linkBytesPerSecond)}};
    json["peers"] = Json::array();
    for (const int ordinal : device.peers) {
        json["peers"].push_back(toText(DeviceId::gpu(ordinal)));
    }
    json["attributes"] = Json::object();
    for (const DeviceAttribute &attribute : device.attributes) {
        json["attributes"][attribute.name] = attribute.value;
    }
    return json;
}

std::string devicesJsonText(std::span<const DeviceInfo> devices)
{
    Json json{{"format", 1}, {"devices", Json::array()}};
    for (const DeviceInfo &device : devices) {
        json["devices"].push_back(deviceJsonInFull(device));
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace warpglass
