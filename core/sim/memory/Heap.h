#pragma once

#include "core/sim/Limits.h"
#include "core/sim/memory/Address.h"

#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

namespace warpglass::sim {

/// What `malloc` and `new` hand out in a kernel. It lasts from one launch to the next.
///
/// Chunks lie in one arena that never moves, so a kernel that races with its own `free` still touches
/// only the arena. Callers hold the LaunchState's lock.
class Heap
{
public:
    Heap() = default;
    explicit Heap(std::uint32_t capacity)
        : m_capacity(capacity)
    {}

    std::uint32_t capacity() const { return m_capacity; }

    /// The chunk's address, or null if there is no room. It holds zeros, whoever had the room before.
    std::uint64_t allocate(std::uint64_t bytes);

    /// False unless the address is the start of a live chunk.
    bool free(std::uint64_t address);

    std::optional<HostExtent> find(std::uint32_t number);
    bool wasFreed(std::uint32_t number) const;

    /// The addresses of the live chunks, in no order.
    std::vector<std::uint64_t> chunks() const;

    /// What a copy takes. 0 until something has been allocated.
    std::size_t bytes() const { return m_arena.size(); }

private:
    struct Chunk
    {
        std::uint32_t offset = 0;
        std::uint32_t bytes = 0;
    };

    void addGap(std::uint32_t offset, std::uint32_t bytes);
    void removeGap(std::uint32_t offset);

    std::uint32_t m_capacity = limits::heapBytes;
    std::vector<std::byte> m_arena;
    std::unordered_map<std::uint32_t, Chunk> m_chunks;
    std::map<std::uint32_t, std::uint32_t> m_gaps;                  ///< Offset to size.
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_gapsBySize; ///< Size and offset.
    std::uint64_t m_numbersUsed = 0;
};

} // namespace warpglass::sim
