#pragma once

#include "core/model/DeviceInfo.h"

#include <span>

namespace warpglass {

/// One fact, for each of several devices.
struct DeviceRow
{
    std::string group;
    std::string label;
    std::string_view explanation; ///< May be empty.
    std::vector<std::string> cells;

    /// Whether two of the devices that have it disagree.
    bool differs = false;
};

enum class DeviceDetail { Summary, EveryAttribute };

/// Devices side by side. The rows of a group stand together.
std::vector<DeviceRow> deviceRows(std::span<const DeviceInfo> devices, DeviceDetail detail);

/// The rows in aligned columns, with a star on those that differ.
std::string deviceRowsText(const std::vector<DeviceRow> &rows);

} // namespace warpglass
