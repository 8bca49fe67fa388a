#pragma once

#include "core/debug/PreparedJob.h"

namespace warpglass::debug {

/// Which bytes a job has written of the memory that begins unset: shared memory, the stacks, the heap, and
/// buffers that were left empty. The simulator has zeros or garbage there, which the user must not take for
/// values.
class WrittenMemory
{
public:
    WrittenMemory() = default;
    explicit WrittenMemory(std::span<const analysis::WatchedBuffer> buffers);

    void noteWrite(const Context &context, const MemoryAccess &access);
    void forgetBlock(const sim::Block &block);

    /// Whether none of these bytes has been written, as one lane sees them.
    bool isUnset(const Context &context, unsigned lane, std::uint64_t address, std::uint64_t bytes) const;

    /// Null for one that began with values.
    const WrittenBytes *ofAllocation(std::uint32_t allocation) const;

    /// What a copy takes.
    std::size_t bytes() const;

private:
    /// An allocation or a chunk of the heap by its number, a block's shared memory, or a thread's stack.
    struct Area
    {
        std::optional<std::uint64_t> block;
        sim::address::Kind kind = sim::address::Kind::Allocation;
        std::uint64_t number = 0;

        auto operator<=>(const Area &) const = default;
    };

    /// With the offset in it. Nothing for memory that always has values.
    std::optional<std::pair<Area, std::uint64_t>> placeOf(const Context &context, unsigned lane,
                                                          std::uint64_t address) const;

    std::map<Area, WrittenBytes> m_areas;
};

} // namespace warpglass::debug
