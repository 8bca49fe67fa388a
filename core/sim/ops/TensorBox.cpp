#include "core/sim/ops/TensorBox.h"

#include "core/base/Bytes.h"
#include "core/base/Multiples.h"
#include "core/sim/ops/FloatFormat.h"

#include <cstring>

namespace warpglass::sim {
namespace {

void roundToTf32(std::span<std::byte> floats)
{
    constexpr int droppedBits = format::f32.fractionBits - format::tf32.fractionBits;
    for (std::size_t at = 0; at < floats.size(); at += sizeof(float)) {
        const std::uint32_t bits =
            format::tf32.encode(format::f32.decode(valueAt<std::uint32_t>(&floats[at]))) << droppedBits;
        std::memcpy(&floats[at], &bits, sizeof bits);
    }
}

} // namespace

TensorBox::TensorBox(const TensorDescriptor &tensor, const Corner &corner)
    : m_map(tensor.view)
    , m_left(std::int64_t{corner[0]} * sizeOf(m_map.element))
    , m_lead(std::clamp<std::int64_t>(-m_left, 0, m_map.rowBytes()))
    , m_rows(m_map.rowCount())
{
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        std::uint64_t address = tensor.address;
        bool isInside = true;
        std::size_t rest = row;
        for (unsigned axis = 1; axis < m_map.rank; ++axis) {
            const std::uint64_t place = corner[axis] + rest % m_map.placesAlong(axis) * m_map.steps[axis];
            rest /= m_map.placesAlong(axis);
            isInside = isInside && place < m_map.sizes[axis];
            address += place * m_map.strides[axis - 1];
        }
        m_rows[row] = isInside ? std::optional(address) : std::nullopt;
    }
}

std::uint32_t TensorBox::insideBytes(AccessKind kind) const
{
    const std::uint64_t width = m_map.sizes[0] * sizeOf(m_map.element);
    const auto end =
        static_cast<std::int64_t>(kind == AccessKind::Read ? width : roundUpTo(width, bulkChunkBytes));
    return std::clamp<std::int64_t>(end - m_left, m_lead, m_map.rowBytes()) - m_lead;
}

std::vector<AsyncSpan> TensorBox::spansInTensor(AccessKind kind) const
{
    const std::uint32_t bytes = insideBytes(kind);
    std::vector<AsyncSpan> spans;
    for (const std::optional<std::uint64_t> &row : m_rows) {
        if (row && bytes != 0) {
            spans.push_back({*row + m_left + m_lead, bytes});
        }
    }
    return spans;
}

std::vector<AsyncSpan> TensorBox::spansInShared(std::uint64_t start) const
{
    std::vector<AsyncSpan> spans;
    for (std::uint32_t row = 0; row < m_rows.size(); ++row) {
        for (std::uint32_t column = 0; column < m_map.rowBytes(); column += bulkChunkBytes) {
            const std::uint32_t plain = static_cast<std::uint32_t>(start) + row * m_map.rowPitch() + column;
            spans.push_back({address::genericOfShared(swizzled(plain, m_map.swizzleBytes)), bulkChunkBytes});
        }
    }
    return spans;
}

std::vector<std::byte> TensorBox::filledUp(std::span<const std::byte> inside) const
{
    std::vector<std::byte> whole(m_rows.size() * m_map.rowBytes());
    for (std::size_t at = 0; m_map.fillsWithNan && at < whole.size(); at += 2) {
        whole[at] = std::byte{0xf7}; // 0x7ff7, again and again, is a NaN in every format.
        whole[at + 1] = std::byte{0x7f};
    }
    const std::uint32_t bytes = insideBytes(AccessKind::Read);
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        const std::span part =
            std::span(whole).subspan(row * m_map.rowBytes() + m_lead, m_rows[row] ? bytes : 0);
        std::ranges::copy(inside.first(part.size()), part.begin());
        inside = inside.subspan(part.size());
        if (m_map.element >= TensorElement::Tf32) {
            roundToTf32(part);
        }
    }
    return whole;
}

std::vector<std::byte> TensorBox::clipped(std::span<const std::byte> whole) const
{
    const std::uint32_t bytes = insideBytes(AccessKind::Write);
    std::vector<std::byte> inside;
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        const std::span part = whole.subspan(row * m_map.rowBytes() + m_lead, m_rows[row] ? bytes : 0);
        inside.insert(inside.end(), part.begin(), part.end());
    }
    return inside;
}

MatrixLayout TensorBox::layoutAt(std::uint64_t start) const
{
    MatrixLayout layout{MatrixLayout::Kind::Tile, "Box of a tensor copy, " + swizzleText(m_map.swizzleBytes),
                        static_cast<std::uint32_t>(m_rows.size()), m_map.rowBytes() / bulkChunkBytes};
    for (const AsyncSpan &chunk : spansInShared(start)) {
        layout.places.push_back(chunk.address & address::sharedOffsetMask);
    }
    return layout;
}

} // namespace warpglass::sim
