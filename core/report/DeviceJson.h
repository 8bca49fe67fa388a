#pragma once

#include "core/model/DeviceInfo.h"

#include <nlohmann/json_fwd.hpp>

#include <span>

/// Devices as the command line prints them and the window exports them. Scripts depend on the keys.
namespace warpglass {

nlohmann::ordered_json deviceJson(const DeviceInfo &device);

/// Adds the peaks, the peers and every attribute.
nlohmann::ordered_json deviceJsonInFull(const DeviceInfo &device);

/// A whole file: `{"format": 1, "devices": [..]}`.
std::string devicesJsonText(std::span<const DeviceInfo> devices);

} // namespace warpglass
