#pragma once

#include "core/model/Device.h"
#include "core/sim/memory/Access.h"
#include "core/sim/memory/Heap.h"

#include <deque>
#include <functional>

namespace warpglass::sim {

/// A device's global and constant memory. Nothing is allocated or freed while a kernel runs.
class Memory
{
public:
    /// allocate() leaves the numbers below `reservedNumbers` alone.
    explicit Memory(std::uint32_t reservedNumbers = 1);

    /// Memory that does not come from `hostStorage` starts as zeros.
    Result<std::unique_ptr<Allocation>> allocate(const AllocationRequest &request, bool constant = false);

    /// Lets kernels reach memory of the caller's, under one of the reserved numbers or else under a new one.
    Result<std::unique_ptr<Allocation>> adopt(std::span<std::byte> storage, std::string name,
                                              std::optional<std::uint32_t> reservedNumber = {});
    std::unique_ptr<Allocation> viewOf(const Allocation &allocation);

    std::uint64_t freeBytes() const;

    /// By allocation number. Number 0 is the null pointer's, and is empty.
    std::span<const HostExtent> extents() const { return m_extents; }

    /// It is kept for a while after the allocation has gone.
    const RegionLabel &label(std::uint32_t number) const { return m_labels[number]; }

    void rename(DeviceAddress allocation, const std::string &name)
    {
        m_labels[address::numberOf(static_cast<std::uint64_t>(allocation))].name = name;
    }

    void setElementBytes(DeviceAddress allocation, std::size_t bytes)
    {
        m_labels[address::numberOf(static_cast<std::uint64_t>(allocation))].elementBytes = bytes;
    }

    Heap &heap() { return m_heap; }

    /// For a kernel that runs in its host's own process: what a finding calls the pointer that led to an
    /// address, if that is the host's. Any of a launch's host threads may ask.
    std::function<std::optional<std::string>(std::uint64_t address)> nameHostPointer;

private:
    class View;
    class Owner;

    Result<std::uint32_t> takeNumber();
    void release(std::uint32_t number);

    std::uint32_t m_reservedNumbers;
    std::vector<HostExtent> m_extents;
    std::vector<RegionLabel> m_labels;
    std::deque<std::uint32_t> m_freedNumbers;
    std::uint64_t m_allocatedBytes = 0;
    Heap m_heap;
};

} // namespace warpglass::sim
