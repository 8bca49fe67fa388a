#pragma once

#include "core/analysis/races/HappensBefore.h"
#include "core/analysis/races/ShadowMemory.h"

namespace warpglass::analysis {

/// A lane of the present access and an earlier access to the same bytes, with nothing to order the two.
struct Conflict
{
    LaneAccess earlier;
    unsigned lane = 0;
    std::uint64_t offset = 0; ///< In the region.
    std::uint8_t bytes = 0;
    bool isSameAccess = false; ///< The recorded access is another lane of the present access.
    bool followsRead = false;  ///< The bytes have also been read at the present line.
    bool isCertain = true;     ///< Otherwise flags may order the two, but there were too many to follow.
};

/// Lanes that are neighbours in the warp and in memory.
struct LaneRun
{
    unsigned lane = 0; ///< The first.
    unsigned length = 0;
};

/// Compares one access with the recorded accesses of its cells, and then makes it one of them.
///
/// Two recorded accesses for each class stand for any number of accesses. One that is sure to come before the
/// new access gives way to it, since whatever conflicts with the old then conflicts with the new. Of three
/// that are unordered, the two that lie farthest apart stay: what orders both of those orders the third as
/// well.
class ConflictSearch
{
public:
    ConflictSearch(const HappensBefore &happensBefore, ShadowMemory &shadowMemory, const sim::Block &block,
                   const MemoryAccess &access, const WarpAccess &warpAccess);

    void run(std::vector<Conflict> &conflicts);

private:
    LaneMask searchRuns();
    bool searchRun(LaneRun run);
    LaneMask lanesThatChangeNothing() const;
    void findConflicts(std::size_t cell, unsigned lane, std::vector<Conflict> &conflicts) const;
    AccessOrder orderOf(ShadowWord shadowWord, unsigned lane) const;
    bool wasReadAtLine(std::size_t cell) const;
    std::optional<unsigned> planeToTake(std::size_t cell, unsigned lane) const;
    ShadowWord shadowWordAt(unsigned plane, std::size_t cell) const;
    ShadowWord ownShadowWord();

    const HappensBefore &m_happensBefore;
    ShadowMemory &m_shadowMemory;
    ShadowRegion &m_shadow;
    const sim::Block &m_block;
    const MemoryAccess &m_access;
    const WarpAccess &m_warpAccess;
    ShadowRegion::PlaneSet m_conflictingPlanes = 0; ///< The planes whose accesses can conflict with this one.
    ShadowWord m_shadowWord = 0;                    ///< Until the access is in the shadow memory.
};

} // namespace warpglass::analysis
