#include "core/analysis/unset/Padding.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

/// The members of a union, and bit-fields, need not all be set. They count as padding.
void markValues(const Type &type, std::size_t offset, std::vector<bool> &layout)
{
    if (type.kind == TypeKind::Scalar || type.kind == TypeKind::Pointer) {
        for (std::size_t byte = offset; byte < std::min(offset + type.size, layout.size()); ++byte) {
            layout[byte] = true;
        }
    }
    for (std::size_t index = 0; type.kind == TypeKind::Array && index < type.length; ++index) {
        markValues(type.element(), offset + index * type.element().size, layout);
    }
    for (const Field &field : type.fields) {
        const auto isShared = [&](const Field &other) { return &other != &field && field.overlaps(other); };
        if (std::ranges::none_of(type.fields, isShared)) {
            markValues(field.type, offset + field.offset, layout);
        }
    }
}

} // namespace

Padding::Padding(std::span<const WatchedBuffer> buffers)
{
    for (const WatchedBuffer &buffer : buffers) {
        std::vector<bool> layout(buffer.element.size);
        markValues(buffer.element, 0, layout);
        if (std::ranges::count(layout, false) != 0) {
            m_layouts[allocationOf(buffer)] = std::move(layout);
        }
    }
}

std::uint32_t Padding::valueBitsAt(std::uint64_t address, unsigned bytes) const
{
    const std::uint32_t allocation = sim::address::numberOf(address);
    const std::uint64_t offset = address - sim::address::ofAllocation(allocation);
    const auto layout = m_layouts.find(allocation);
    std::uint32_t bits = 0;
    for (unsigned byte = 0; byte < bytes; ++byte) {
        if (layout == m_layouts.end() || layout->second[(offset + byte) % layout->second.size()]) {
            bits |= 0xffU << 8 * byte;
        }
    }
    return bits;
}

} // namespace warpglass::analysis
