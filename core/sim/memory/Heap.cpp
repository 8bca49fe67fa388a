#include "core/sim/memory/Heap.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"

#include <algorithm>
#include <ranges>

namespace warpglass::sim {
namespace {

std::uint32_t roomFor(std::uint64_t bytes)
{
    constexpr std::uint64_t alignment = 16;
    return static_cast<std::uint32_t>(std::max(alignment, roundUpTo(bytes, alignment)));
}

} // namespace

std::uint64_t Heap::allocate(std::uint64_t bytes)
{
    if (m_arena.empty()) {
        m_arena.resize(m_capacity);
        addGap(0, m_capacity);
    }
    const auto fit = bytes > m_capacity ? m_gapsBySize.end() : m_gapsBySize.lower_bound({roomFor(bytes), 0});
    if (fit == m_gapsBySize.end()) {
        return 0;
    }
    const auto [gapBytes, offset] = *fit;
    removeGap(offset);
    if (gapBytes > roomFor(bytes)) {
        addGap(offset + roomFor(bytes), gapBytes - roomFor(bytes));
    }
    std::uint32_t number = 0;
    do {
        number = m_numbersUsed++ % address::numberCount;
    } while (m_chunks.contains(number));
    m_chunks[number] = {offset, static_cast<std::uint32_t>(bytes)};
    std::fill_n(m_arena.begin() + offset, bytes, std::byte{});
    return address::ofHeapChunk(number);
}

bool Heap::free(std::uint64_t address)
{
    const auto chunk = m_chunks.find(address::numberOf(address));
    if (chunk == m_chunks.end() || address != address::ofHeapChunk(chunk->first)) {
        return false;
    }
    std::uint32_t begin = chunk->second.offset;
    std::uint32_t end = begin + roomFor(chunk->second.bytes);
    m_chunks.erase(chunk);
    if (const auto after = m_gaps.find(end); after != m_gaps.end()) {
        end += after->second;
        removeGap(after->first);
    }
    if (const auto next = m_gaps.lower_bound(begin); next != m_gaps.begin()) {
        if (const auto [offset, bytes] = *std::prev(next); offset + bytes == begin) {
            begin = offset;
            removeGap(offset);
        }
    }
    addGap(begin, end - begin);
    return true;
}

std::optional<HostExtent> Heap::find(std::uint32_t number)
{
    const auto chunk = m_chunks.find(number);
    if (chunk == m_chunks.end()) {
        return std::nullopt;
    }
    return HostExtent{m_arena.data() + chunk->second.offset, chunk->second.bytes};
}

bool Heap::wasFreed(std::uint32_t number) const
{
    return number < m_numbersUsed && !m_chunks.contains(number);
}

std::vector<std::uint64_t> Heap::chunks() const
{
    return mapped(std::views::keys(m_chunks), address::ofHeapChunk);
}

void Heap::addGap(std::uint32_t offset, std::uint32_t bytes)
{
    m_gaps[offset] = bytes;
    m_gapsBySize.emplace(bytes, offset);
}

void Heap::removeGap(std::uint32_t offset)
{
    m_gapsBySize.erase({m_gaps[offset], offset});
    m_gaps.erase(offset);
}

} // namespace warpglass::sim
