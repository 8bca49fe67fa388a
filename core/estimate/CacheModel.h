#pragma once

#include "core/estimate/LaunchPlan.h"

#include <map>
#include <unordered_map>

namespace warpglass::estimate {

constexpr unsigned lineBytes = 128;

/// One bit for each sector of a line.
using SectorMask = std::uint8_t;

/// The part of a warp's access that falls in one line.
struct LineRequest
{
    std::uint64_t line = 0; ///< Its address over lineBytes.
    SectorMask sectors = 0;
    unsigned bytes = 0;
};

enum class MemoryLevel : std::uint8_t { L1, L2, Dram };

/// Who makes an access.
struct Requester
{
    std::uint64_t block = 0;
    std::uint32_t phase = 0; ///< How many barriers the block has passed.
    std::uint8_t warp = 0;
    std::uint32_t &fills; ///< How many lines the warp has brought into L1.
};

/// Says which level of memory serves each load, and how many bytes go to and from DRAM.
///
/// The simulator runs one warp after another, where a GPU runs thousands side by side. So no cache is played
/// through. A line is taken to have been evicted if its reuse distance within the warp, times the warps that
/// share the cache, is more than the cache holds. The warps of a block are taken to keep step.
class CacheModel
{
public:
    struct Load
    {
        MemoryLevel level = MemoryLevel::L1; ///< That the warp waits for.
        SectorMask fromL2 = 0;
        unsigned fetches = 0; ///< From DRAM.
    };

    void beginLaunch(const LaunchPlan &plan);

    /// Before the requests of an access.
    void enter(const sim::Region &region);

    Load load(const LineRequest &request, const Requester &requester, bool skipsL1);

    /// Returns the sectors that nothing had written before.
    SectorMask store(const LineRequest &request);

    /// The bytes of the whole grid, where `scale` is its blocks over those that ran. It ends the launch.
    double dramBytes(double scale, double unwrittenBytes);

private:
    struct Line
    {
        std::uint32_t block = UINT32_MAX; ///< The last that loaded from it.
        std::uint32_t fills = 0;          ///< Requester::fills at that time.
        std::uint16_t phase = 0;          ///< In which L1 got it.
        std::uint8_t warp = 0;
        SectorMask seenByWarp = 0;
        SectorMask inL1 = 0;
        SectorMask fetchedByBlock = 0;
        SectorMask read = 0;
        SectorMask written = 0;
        std::uint8_t storedBytes = 0;
    };

    static constexpr std::uint64_t linesPerPage = 64;
    using Page = std::array<Line, linesPerPage>;

    /// What one launch does with a buffer. Reads are in sectors.
    struct Buffer
    {
        double bytes = 0;
        bool isInL2 = false;     ///< From an earlier launch.
        double readByBlocks = 0; ///< With each block's counted apart.
        double readAgain = 0;    ///< After L2 had lost them.
        std::unordered_map<std::uint64_t, Page> pages;
    };

    struct Footprint
    {
        double read = 0;
        double written = 0;
        double all = 0;
    };

    Line &lineAt(std::uint64_t number);
    void age(Line &line, const Requester &requester);
    static Footprint footprintOf(const Buffer &buffer, double scale);

    std::optional<LaunchPlan> m_plan;
    std::map<std::uint64_t, Buffer> m_buffers; ///< By address.
    Buffer *m_buffer = nullptr;
    std::uint64_t m_pageNumber = 0;
    Page *m_page = nullptr;

    // These last from one launch to the next.
    double m_bytesSoFar = 0;                    ///< The sum of all launches' footprints.
    std::map<std::uint64_t, double> m_lastUses; ///< m_bytesSoFar before the last launch that used a buffer.
};

} // namespace warpglass::estimate
