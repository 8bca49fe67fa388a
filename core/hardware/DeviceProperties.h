#pragma once

#include "core/model/DeviceInfo.h"

#include <variant>

namespace warpglass {

enum class PropertyUnit { None, Bytes, Hertz, Bits, Threads, Blocks, Registers };

/// One fact about a device, with all that a table, a panel or JSON needs to show it.
struct DeviceProperty
{
    /// std::monostate stands for a figure that this device does not have.
    using Value = std::variant<std::monostate, bool, std::uint64_t, std::string, Dim3>;

    std::string_view group; ///< "Memory".
    std::string_view key;   ///< "total_memory". Scripts depend on it.
    std::string_view label; ///< "Total memory".
    Value value;
    PropertyUnit unit = PropertyUnit::None;

    /// "79.18 GiB", "1,980 MHz", "yes", "not available".
    std::string text() const;
};

/// Properties of one group stand together.
std::vector<DeviceProperty> propertiesOf(const DeviceInfo &device);

/// "NVIDIA H200 (GPU 0)" or "Warpglass simulator".
std::string titleOf(const DeviceInfo &device);

} // namespace warpglass
