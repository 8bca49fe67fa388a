#include "core/estimate/CacheModel.h"

#include "core/model/Trace.h"

#include <algorithm>
#include <cmath>

namespace warpglass::estimate {
namespace {

/// DRAM gives two sectors at once.
SectorMask wholeFetches(SectorMask sectors)
{
    return ((sectors & 0b0011) != 0 ? 0b0011 : 0) | ((sectors & 0b1100) != 0 ? 0b1100 : 0);
}

} // namespace

void CacheModel::beginLaunch(const LaunchPlan &plan)
{
    m_plan = plan;
    m_buffers.clear();
    m_buffer = nullptr;
    std::erase_if(m_lastUses,
                  [this](const auto &use) { return m_bytesSoFar - use.second > m_plan->l2Bytes; });
}

void CacheModel::enter(const sim::Region &region)
{
    const auto [entry, isNew] = m_buffers.try_emplace(region.start);
    if (isNew) {
        entry->second.bytes = static_cast<double>(region.bytes);
        entry->second.isInL2 = m_lastUses.contains(region.start);
    }
    if (std::exchange(m_buffer, &entry->second) != &entry->second) {
        m_page = nullptr;
    }
}

CacheModel::Line &CacheModel::lineAt(std::uint64_t number)
{
    if (m_page == nullptr || m_pageNumber != number / linesPerPage) {
        m_pageNumber = number / linesPerPage;
        m_page = &m_buffer->pages[m_pageNumber];
    }
    return (*m_page)[number % linesPerPage];
}

/// Drops what the caches would no longer hold of a line, or not for this block.
void CacheModel::age(Line &line, const Requester &requester)
{
    const LaunchPlan &plan = *m_plan;
    if (const auto block = static_cast<std::uint32_t>(requester.block);
        std::exchange(line.block, block) != block) {
        // After the first wave, every multiprocessor has its copy of a small table.
        const bool isTable = m_buffer->bytes <= plan.l1Bytes / 2 && requester.block >= plan.blocksInFlight;
        line.inL1 = isTable ? line.read : 0;
        line.seenByWarp = line.inL1;
        line.warp = requester.warp;
        line.phase = static_cast<std::uint16_t>(requester.phase - 1);
        line.fetchedByBlock = 0;
        return;
    }
    const double distance =
        (static_cast<double>(requester.fills) - line.fills) * lineBytes * plan.warpsPerBlock;
    if (distance * static_cast<double>(plan.residentBlocks) > plan.l1Bytes) {
        line.fetchedByBlock = 0;
        if (distance * static_cast<double>(plan.blocksInFlight) > 2 * plan.l2Bytes) {
            m_buffer->readAgain += sim::laneCount(line.inL1);
        }
        m_buffer->readByBlocks -= sim::laneCount(std::exchange(line.inL1, 0));
    }
    if (std::exchange(line.warp, requester.warp) != requester.warp) {
        line.seenByWarp = line.phase == static_cast<std::uint16_t>(requester.phase) ? 0 : line.inL1;
    }
}

CacheModel::Load CacheModel::load(const LineRequest &request, const Requester &requester, bool skipsL1)
{
    Line &line = lineAt(request.line);
    age(line, requester);
    Load result{.fromL2 = static_cast<SectorMask>(request.sectors & ~line.inL1)};
    const SectorMask absent =
        m_buffer->isInL2 ? 0 : request.sectors & ~(wholeFetches(line.read) | line.written);
    result.fetches = sim::laneCount(wholeFetches(absent)) / 2;

    // The blocks of the first wave all wait for the fetch that one of them makes, as a block's warps do.
    const bool isFirstWave =
        requester.block < m_plan->blocksInFlight && !m_buffer->isInL2 && line.written == 0;
    const bool isNewToBlock = (request.sectors & ~wholeFetches(line.inL1)) != 0 && !skipsL1;
    if (absent != 0 || (isFirstWave && isNewToBlock)) {
        line.fetchedByBlock |= request.sectors;
    }
    if (const SectorMask awaited = (request.sectors & ~line.seenByWarp) | result.fromL2; awaited != 0) {
        result.level = (awaited & line.fetchedByBlock) != 0 ? MemoryLevel::Dram : MemoryLevel::L2;
    }
    if (skipsL1) {
        result.fromL2 = request.sectors;
        result.level = absent != 0 ? MemoryLevel::Dram : MemoryLevel::L2;
    } else if (result.fromL2 != 0) {
        requester.fills += line.inL1 == 0 ? 1 : 0;
        line.inL1 |= request.sectors;
        line.phase = static_cast<std::uint16_t>(requester.phase);
        m_buffer->readByBlocks += sim::laneCount(result.fromL2);
    }
    line.read |= request.sectors & ~line.written;
    line.seenByWarp |= request.sectors;
    line.fills = requester.fills;
    return result;
}

SectorMask CacheModel::store(const LineRequest &request)
{
    Line &line = lineAt(request.line);
    line.storedBytes = static_cast<std::uint8_t>(std::min(line.storedBytes + request.bytes, lineBytes));
    return request.sectors & ~std::exchange(line.written, line.written | request.sectors);
}

/// A sector that is written only in part has to be read too.
CacheModel::Footprint CacheModel::footprintOf(const Buffer &buffer, double scale)
{
    std::uint64_t read = 0;
    std::uint64_t written = 0;
    std::uint64_t all = 0;
    for (const auto &[number, page] : buffer.pages) {
        for (const Line &line : page) {
            const bool isPartial = line.storedBytes < sim::laneCount(line.written) * sectorBytes;
            const SectorMask fetched = wholeFetches(line.read | (isPartial ? line.written : 0));
            read += sim::laneCount(fetched);
            written += sim::laneCount(line.written);
            all += sim::laneCount(fetched | line.written);
        }
    }
    const auto bytesOf = [&](std::uint64_t sectors) {
        return std::min(static_cast<double>(sectors * sectorBytes) * scale, buffer.bytes + lineBytes);
    };
    return {bytesOf(read), bytesOf(written), bytesOf(all)};
}

double CacheModel::dramBytes(double scale, double unwrittenBytes)
{
    Footprint total;
    double firstReads = 0;
    double laterReads = 0;
    double readAgain = 0;
    for (const auto &[address, buffer] : m_buffers) {
        const Footprint footprint = footprintOf(buffer, scale);
        total = {total.read + footprint.read, total.written + footprint.written, total.all + footprint.all};
        firstReads += buffer.isInL2 ? 0 : footprint.read;
        readAgain += buffer.readAgain * sectorBytes * scale;
        // The blocks in flight are taken for a square patch of the grid, whose rows or columns share their
        // data.
        const double byWaves = buffer.readByBlocks * sectorBytes * scale / std::sqrt(m_plan->blocksInFlight);
        laterReads += std::max(byWaves - footprint.read, 0.0);
        m_lastUses[address] = m_bytesSoFar;
    }
    const bool isFirstLaunch = m_bytesSoFar == 0;
    m_bytesSoFar += total.all;
    m_buffers.clear();
    const double writes = isFirstLaunch ? std::max(total.written - unwrittenBytes, 0.0) : total.written;
    if (total.all > m_plan->l2Bytes) {
        return total.read + laterReads + readAgain + writes;
    }
    return firstReads + (firstReads > 0 || isFirstLaunch ? writes : 0);
}

} // namespace warpglass::estimate
