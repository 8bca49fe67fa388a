#pragma once

#include "core/sim/memory/Memory.h"
#include "core/sim/memory/MemoryAccess.h"

namespace warpglass::debug {

/// Takes the simulator's global memory back to what it held earlier. It keeps only pages that kernels
/// write, and snapshots share those that did not change between them.
class MemoryHistory
{
public:
    class Page;
    using Pages = std::vector<std::shared_ptr<const Page>>;

    /// An empty one is the memory as it was at first. None may outlive the history.
    struct Snapshot
    {
        Pages pages; ///< In the order in which they were first written. Null stands for the original.
        sim::Heap heap;
    };

    explicit MemoryHistory(sim::Memory &memory);

    /// To be called before every write to an allocation.
    void noteWrite(const sim::MemoryAccess &access);

    Snapshot save();
    void restore(const Snapshot &snapshot);

    /// Of the pages of all snapshots that exist. The originals are not counted.
    std::size_t savedBytes() const { return m_savedBytes; }

    /// Changes whenever the allocation's bytes may have.
    std::uint64_t revisionOf(std::uint32_t allocation) const;

private:
    struct Slot
    {
        std::uint32_t allocation = 0;
        std::uint64_t page = 0;
        std::vector<std::byte> original;
        bool isDirty = false; ///< Memory differs from its entry in m_current.
    };

    struct Table
    {
        std::vector<std::optional<std::uint32_t>> slotOfPage;
        std::uint64_t revision = 0;
    };

    std::span<std::byte> bytesOf(const Slot &slot) const;

    sim::Memory &m_memory;
    std::size_t m_savedBytes = 0;
    std::vector<Table> m_tables; ///< By allocation.
    std::vector<Slot> m_slots;
    Pages m_current;
};

} // namespace warpglass::debug
