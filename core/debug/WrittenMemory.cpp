#include "core/debug/WrittenMemory.h"

#include "core/base/Containers.h"

namespace warpglass::debug {

WrittenMemory::WrittenMemory(std::span<const analysis::WatchedBuffer> buffers)
{
    for (const analysis::WatchedBuffer &buffer : buffers) {
        if (buffer.written) {
            m_areas[{.number = analysis::allocationOf(buffer)}] = *buffer.written;
        }
    }
}

std::optional<std::pair<WrittenMemory::Area, std::uint64_t>>
WrittenMemory::placeOf(const Context &context, unsigned lane, std::uint64_t address) const
{
    using namespace sim::address;
    const Kind kind = kindOf(address);
    const Area numbered{std::nullopt, kind, numberOf(address)};
    switch (kind) {
    case Kind::Allocation:
        return m_areas.contains(numbered)
                   ? std::optional(
                         std::pair(numbered, address - sim::address::ofAllocation(numberOf(address))))
                   : std::nullopt;
    case Kind::Heap:
        return {{numbered, address - ofHeapChunk(numberOf(address))}};
    case Kind::Shared:
        return {{{context.block->number, kind}, address & sharedOffsetMask}};
    case Kind::Local:
        return {
            {{context.block->number, kind, context.warp->index * warpSize + lane}, stackOffsetOf(address)}};
    default:
        return std::nullopt;
    }
}

void WrittenMemory::noteWrite(const Context &context, const MemoryAccess &access)
{
    for (const unsigned lane : LanesOf(access.lanes)) {
        auto place = placeOf(context, lane, access.addressOf(lane));
        if (!place) {
            return;
        }
        if (access.owner != nullptr) {
            place->first = {access.owner->number, sim::address::Kind::Shared};
        }
        m_areas[place->first].add(place->second, access.bytes);
    }
}

void WrittenMemory::forgetBlock(const sim::Block &block)
{
    m_areas.erase(m_areas.lower_bound({block.number}), m_areas.lower_bound({block.number + 1}));
}

bool WrittenMemory::isUnset(const Context &context, unsigned lane, std::uint64_t address,
                            std::uint64_t bytes) const
{
    const auto place = placeOf(context, lane, address);
    if (!place) {
        return false;
    }
    const auto area = m_areas.find(place->first);
    return area == m_areas.end() || !area->second.containsAny(place->second, bytes);
}

const WrittenBytes *WrittenMemory::ofAllocation(std::uint32_t allocation) const
{
    const auto area = m_areas.find({.number = allocation});
    return area != m_areas.end() ? &area->second : nullptr;
}

std::size_t WrittenMemory::bytes() const
{
    return sumOf<std::size_t>(
        m_areas, [](const auto &area) { return sizeof area + std::span(area.second.bits).size_bytes(); });
}

} // namespace warpglass::debug
