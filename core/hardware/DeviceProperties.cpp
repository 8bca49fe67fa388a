#include "core/hardware/DeviceProperties.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass {
namespace {

using Value = DeviceProperty::Value;

Value figure(std::optional<std::uint64_t> number)
{
    return number ? Value(*number) : Value();
}

std::string quantityText(std::uint64_t number, PropertyUnit unit)
{
    switch (unit) {
    case PropertyUnit::Bytes:
        return bytesText(number);
    case PropertyUnit::Hertz:
        return groupedText(number / 1'000'000) + " MHz";
    case PropertyUnit::Bits:
        return countText(number, "bit");
    case PropertyUnit::Threads:
        return countText(number, "thread");
    case PropertyUnit::Blocks:
        return countText(number, "block");
    case PropertyUnit::Registers:
        return countText(number, "register");
    case PropertyUnit::None:
        break;
    }
    return groupedText(number);
}

} // namespace

std::string DeviceProperty::text() const
{
    if (const auto *flag = std::get_if<bool>(&value)) {
        return *flag ? "yes" : "no";
    }
    if (const auto *number = std::get_if<std::uint64_t>(&value)) {
        return quantityText(*number, unit);
    }
    if (const auto *extent = std::get_if<Dim3>(&value)) {
        return fmt::format("{} × {} × {}", groupedText(extent->x), groupedText(extent->y),
                           quantityText(extent->z, unit));
    }
    const auto *words = std::get_if<std::string>(&value);
    return words ? *words : "not available";
}

std::vector<DeviceProperty> propertiesOf(const DeviceInfo &device)
{
    const DeviceLimits &limits = device.limits;
    const DeviceFeatures &features = device.features;
    // clang-format off
    return {
        {"General", "name", "Name", device.name},
        {"General", "simulated", "Simulated", device.id.isSimulator()},
        {"General", "compute_capability", "Compute capability", toText(device.computeCapability)},
        {"General", "multiprocessors", "Multiprocessors", figure(device.multiprocessors)},
        {"General", "warp_size", "Warp size", figure(device.warpSize), PropertyUnit::Threads},
        {"General", "clock_hertz", "Clock", figure(device.clockHertz), PropertyUnit::Hertz},
        {"General", "uuid", "UUID", device.uuid.empty() ? Value() : Value(device.uuid)},

        {"Memory", "total_memory", "Total memory", figure(device.totalMemory), PropertyUnit::Bytes},
        {"Memory", "free_memory", "Free memory", figure(device.freeMemory), PropertyUnit::Bytes},
        {"Memory", "l2_bytes", "L2 cache", figure(device.l2Bytes), PropertyUnit::Bytes},
        {"Memory", "constant_bytes", "Constant memory", figure(limits.constantBytes), PropertyUnit::Bytes},
        {"Memory", "memory_clock_hertz", "Memory clock", figure(device.memoryClockHertz), PropertyUnit::Hertz},
        {"Memory", "memory_bus_bits", "Memory bus", figure(device.memoryBusBits), PropertyUnit::Bits},

        {"Launch limits", "max_threads_per_block", "Threads per block", figure(limits.threadsPerBlock), PropertyUnit::Threads},
        {"Launch limits", "max_block", "Largest block", limits.block, PropertyUnit::Threads},
        {"Launch limits", "max_grid", "Largest grid", limits.grid, PropertyUnit::Blocks},
        {"Launch limits", "registers_per_block", "Registers per block", figure(limits.registersPerBlock), PropertyUnit::Registers},
        {"Launch limits", "shared_bytes_per_block", "Shared memory per block", figure(limits.sharedBytesPerBlock), PropertyUnit::Bytes},
        {"Launch limits", "shared_bytes_per_block_opt_in", "Shared memory per block, opt-in", figure(limits.sharedBytesPerBlockOptIn), PropertyUnit::Bytes},

        {"Each multiprocessor", "threads_per_multiprocessor", "Resident threads", figure(limits.threadsPerMultiprocessor), PropertyUnit::Threads},
        {"Each multiprocessor", "blocks_per_multiprocessor", "Resident blocks", figure(limits.blocksPerMultiprocessor), PropertyUnit::Blocks},
        {"Each multiprocessor", "registers_per_multiprocessor", "Registers", figure(limits.registersPerMultiprocessor), PropertyUnit::Registers},
        {"Each multiprocessor", "shared_bytes_per_multiprocessor", "Shared memory", figure(limits.sharedBytesPerMultiprocessor), PropertyUnit::Bytes},

        {"Features", "cuda_12", "CUDA 12 or later", features.cuda12},
        {"Features", "unified_addressing", "Unified addressing", features.unifiedAddressing},
        {"Features", "managed_memory", "Managed memory", features.managedMemory},
        {"Features", "managed_prefetch", "Managed prefetch", features.managedPrefetch},
        {"Features", "graphs", "Graphs", features.graphs},
        {"Features", "cooperative_launch", "Cooperative launch", features.cooperativeLaunch},
        {"Features", "memory_pools", "Memory pools", features.memoryPools},
        {"Features", "tensor_cores", "Tensor cores", features.tensorCores},
    };
    // clang-format on
}

std::string titleOf(const DeviceInfo &device)
{
    return device.id.ordinal ? fmt::format("{} (GPU {})", device.name, *device.id.ordinal) : device.name;
}

} // namespace warpglass
