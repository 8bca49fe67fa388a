#include "core/pictures/AccessMap.h"

namespace warpglass::pictures {
namespace {

/// Only a bulk copy moves more for each lane, and then its first bytes are drawn.
constexpr std::uint32_t mostLaneBytes = 32;

} // namespace

AccessMap::AccessMap(TracedAccess access)
    : m_access(std::move(access))
{
    for (std::uint32_t bank = 0; m_access.isShared && bank < bankCount; ++bank) {
        m_rows.push_back({bank});
    }
    for (std::uint32_t lane = 0; lane < lanesPerWarp; ++lane) {
        if (tookPart(lane)) {
            addPieces(lane);
        }
    }
    if (m_access.isShared) {
        spaceWords();
    }
}

std::optional<std::size_t> AccessMap::rowOf(std::uint32_t lane) const
{
    if (!tookPart(lane)) {
        return std::nullopt;
    }
    return std::ranges::find(m_rows, rowNumberAt(m_access.offsets[lane]), &Row::number) - m_rows.begin();
}

std::optional<std::uint64_t> AccessMap::elementAt(std::uint64_t offset) const
{
    if (offset < m_access.arrayOffset || m_access.elementBytes == 0) {
        return std::nullopt;
    }
    return (offset - m_access.arrayOffset) / m_access.elementBytes;
}

bool AccessMap::tookPart(std::uint32_t lane) const
{
    return hasLane(m_access.lanes, lane) && lane < m_access.offsets.size();
}

std::uint64_t AccessMap::rowNumberAt(std::uint64_t offset) const
{
    return m_access.isShared ? offset / bankBytes % bankCount : offset / sectorBytes;
}

void AccessMap::addPieces(std::uint32_t lane)
{
    const std::uint64_t unit = m_access.isShared ? bankBytes : sectorBytes;
    const std::uint64_t end = m_access.offsets[lane] + std::clamp(m_access.bytes, 1U, mostLaneBytes);
    for (std::uint64_t offset = m_access.offsets[lane]; offset < end; offset += unit - offset % unit) {
        const std::uint64_t number = rowNumberAt(offset);
        auto row = std::ranges::lower_bound(m_rows, number, {}, &Row::number);
        if (row == m_rows.end() || row->number != number) {
            row = m_rows.insert(row, {number});
        }
        // Lanes that want the same word of a bank are served together, whichever of its bytes they want.
        const std::uint64_t grain = m_access.isShared ? bankBytes : 1;
        auto piece = std::ranges::find(row->pieces, offset / grain,
                                       [grain](const Piece &known) { return known.offset / grain; });
        if (piece == row->pieces.end()) {
            const std::uint64_t length = std::min(end - offset, unit - offset % unit);
            piece = row->pieces.insert(piece, {.start = static_cast<double>(offset % unit) / sectorBytes,
                                               .length = static_cast<double>(length) / sectorBytes,
                                               .offset = offset});
        }
        piece->lanes |= 1U << lane;
    }
}

/// A bank's words stand side by side, one for each pass.
void AccessMap::spaceWords()
{
    std::size_t places = 4;
    for (const Row &row : m_rows) {
        places = std::max(places, row.pieces.size());
    }
    for (Row &row : m_rows) {
        for (std::size_t pass = 0; pass < row.pieces.size(); ++pass) {
            Piece &word = row.pieces[pass];
            word.length = 1 / static_cast<double>(places);
            word.start = static_cast<double>(pass) * word.length;
            word.isLate = m_access.cost > m_access.leastCost && pass >= m_access.leastCost;
        }
    }
}

const TracedAccess *accessOf(const Trace &trace, const TracedAccess &worst, ThreadId thread)
{
    const auto matches = [&](const TracedAccess &access) {
        return access.site == worst.site && access.block == thread.block && access.warp == thread.warp();
    };
    if (matches(worst)) {
        return &worst;
    }
    const auto found = std::ranges::find_if(trace.accesses, matches);
    return found == trace.accesses.end() ? nullptr : &*found;
}

} // namespace warpglass::pictures
