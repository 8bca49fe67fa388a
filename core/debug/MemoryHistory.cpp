#include "core/debug/MemoryHistory.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

/// An aligned access never spans two pages.
constexpr std::uint64_t pageBytes = 16 << 10;

} // namespace

/// Counts its bytes for as long as it lives.
class MemoryHistory::Page
{
public:
    Page(std::span<const std::byte> bytes, std::size_t &total)
        : m_bytes(bytes.begin(), bytes.end())
        , m_total(total)
    {
        m_total += m_bytes.size();
    }

    Page(const Page &) = delete;
    Page &operator=(const Page &) = delete;
    ~Page() { m_total -= m_bytes.size(); }

    const std::vector<std::byte> &bytes() const { return m_bytes; }

private:
    std::vector<std::byte> m_bytes;
    std::size_t &m_total;
};

MemoryHistory::MemoryHistory(sim::Memory &memory)
    : m_memory(memory)
{}

void MemoryHistory::noteWrite(const sim::MemoryAccess &access)
{
    const std::uint32_t allocation = sim::address::numberOf(access.region.start);
    m_tables.resize(std::max<std::size_t>(m_tables.size(), allocation + 1));
    Table &table = m_tables[allocation];
    table.slotOfPage.resize(
        std::max<std::size_t>(table.slotOfPage.size(), access.region.bytes / pageBytes + 1));
    ++table.revision;
    for (const unsigned lane : sim::LanesOf(access.lanes)) {
        const std::uint64_t page = access.offsetOf(lane) / pageBytes;
        if (!table.slotOfPage[page]) {
            table.slotOfPage[page] = m_slots.size();
            Slot &slot = m_slots.emplace_back(Slot{allocation, page});
            const std::span<const std::byte> bytes = bytesOf(slot);
            slot.original.assign(bytes.begin(), bytes.end());
            m_current.emplace_back();
        }
        m_slots[*table.slotOfPage[page]].isDirty = true;
    }
}

/// Empty if the allocation has gone, as a cooperative launch's workspace does.
std::span<std::byte> MemoryHistory::bytesOf(const Slot &slot) const
{
    const sim::HostExtent &extent = m_memory.extents()[slot.allocation];
    const std::uint64_t begin = std::min(slot.page * pageBytes, extent.bytes);
    return {extent.data + begin, std::min(pageBytes, extent.bytes - begin)};
}

MemoryHistory::Snapshot MemoryHistory::save()
{
    for (std::size_t index = 0; index < m_slots.size(); ++index) {
        if (std::exchange(m_slots[index].isDirty, false)) {
            m_current[index] = std::make_shared<const Page>(bytesOf(m_slots[index]), m_savedBytes);
        }
    }
    return {m_current, m_memory.heap()};
}

void MemoryHistory::restore(const Snapshot &snapshot)
{
    for (std::size_t index = 0; index < m_slots.size(); ++index) {
        Slot &slot = m_slots[index];
        std::shared_ptr<const Page> wanted = index < snapshot.pages.size() ? snapshot.pages[index] : nullptr;
        if (std::exchange(slot.isDirty, false) || m_current[index] != wanted) {
            const std::vector<std::byte> &from = wanted ? wanted->bytes() : slot.original;
            const std::span<std::byte> to = bytesOf(slot);
            std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
            m_current[index] = std::move(wanted);
            ++m_tables[slot.allocation].revision;
        }
    }
    m_memory.heap() = snapshot.heap;
}

std::uint64_t MemoryHistory::revisionOf(std::uint32_t allocation) const
{
    return allocation < m_tables.size() ? m_tables[allocation].revision : 0;
}

} // namespace warpglass::debug
