#pragma once

#include "core/model/Device.h"
#include "core/sim/memory/Access.h"
#include "core/sim/memory/Heap.h"

#include <deque>

namespace warpglass::sim {

/// A device's global and constant memory. Nothing is allocated or freed while a kernel runs.
class Memory
{
public:
    Memory();

    /// Memory that does not come from `hostStorage` starts as zeros.
    Result<std::unique_ptr<Allocation>> allocate(const AllocationRequest &request, bool constant = false);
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

    Heap &heap() { return m_heap; }

private:
    class View;
    class Owner;

    std::optional<std::uint32_t> takeNumber();
    void release(std::uint32_t number);

    std::vector<HostExtent> m_extents;
    std::vector<RegionLabel> m_labels;
    std::deque<std::uint32_t> m_freedNumbers;
    std::uint64_t m_allocatedBytes = 0;
    Heap m_heap;
};

} // namespace warpglass::sim
