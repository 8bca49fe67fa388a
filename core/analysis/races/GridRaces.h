#pragma once

#include "core/analysis/FindingCollector.h"

#include <unordered_map>

namespace warpglass::analysis {

/// Finds races between a grid and the grids that it launches, and among those. A child follows what its
/// parent did before the launch, and the earlier grids of its stream. One in the tail stream follows all of
/// its parent's work.
class GridRaces
{
public:
    explicit GridRaces(FindingCollector &findings)
        : m_findings(findings)
    {}

    void startGrid(const sim::LaunchState &launch);

    /// Whether the running grid has relatives, or may have.
    bool isNeeded() const { return !m_grids.empty(); }
    bool isFull() const { return m_words.size() > maxWords; }

    /// For global memory. Says whether it has reported something.
    bool check(const Context &context, const Op &op, const MemoryAccess &access);

private:
    static constexpr std::size_t maxWords = 1 << 23;

    struct GridAccess
    {
        std::uint32_t grid = 0;           ///< Into m_grids.
        std::uint32_t launchesBefore = 0; ///< By that grid.
        LineId line = LineId::None;
        std::uint8_t bytes = 0; ///< One bit for each of the word's.
        AccessKind kind = AccessKind::Read;
        bool isStrong = false;
    };

    struct WordHistory
    {
        GridAccess write;
        GridAccess read;
    };

    bool races(const GridAccess &earlier, const GridAccess &now) const;
    void report(const Context &context, const MemoryAccess &access, unsigned lane, const GridAccess &earlier,
                const GridAccess &now);

    FindingCollector &m_findings;
    std::vector<std::shared_ptr<const sim::GridOrigin>>
        m_grids;                                            ///< The first is null, and the last is running.
    std::unordered_map<std::uint64_t, WordHistory> m_words; ///< By address, over 4.
};

} // namespace warpglass::analysis
