#include "core/analysis/races/ConflictSearch.h"

#include <numeric>

namespace warpglass::analysis {
namespace {

enum class ThreadDistance : std::uint8_t { Lanes, Warps, Blocks };

ThreadDistance distanceOf(const WarpAccess &one, const WarpAccess &other)
{
    if (one.block != other.block) {
        return ThreadDistance::Blocks;
    }
    return one.warp != other.warp ? ThreadDistance::Warps : ThreadDistance::Lanes;
}

/// Atomics are made to meet each other, within their scope, and a volatile flag to meet its store. Volatile
/// data is not: nothing says which value it gets.
bool areMeantToMeet(const WarpAccess &one, const WarpAccess &other)
{
    const WarpAccess &reader = one.writes() ? other : one;
    const WarpAccess &writer = one.writes() ? one : other;
    if (!reader.writes() && reader.traits.isGuess && writer.kind == AccessKind::Atomic) {
        return true; // The compare-and-swap will tell whether the guess was stale.
    }
    if (one.isVolatile() && other.isVolatile()) {
        return !reader.writes() && reader.traits.isFlag();
    }
    const bool isOutOfScope = (one.isForBlock() || other.isForBlock()) && one.block != other.block;
    return one.isStrong() && other.isStrong() && !isOutOfScope;
}

/// A matrix access waits for the whole warp, and what it loads is there before any lane goes on. What it
/// stores is not.
bool areOrderedByMatrix(const WarpAccess &earlier, const WarpAccess &warpAccess)
{
    return (warpAccess.traits.isMatrix || (earlier.traits.isMatrix && !earlier.writes()))
           && distanceOf(earlier, warpAccess) == ThreadDistance::Lanes;
}

/// These come after a flag that was loaded without a fence: volatile and atomic accesses, as in the CUDA
/// guide's last block, and the store that clears the flag.
bool needsNoFence(const WarpAccess &earlier, const WarpAccess &warpAccess)
{
    return warpAccess.isStrong() || (earlier.isStrong() && warpAccess.writes());
}

/// Whether the cells of a run are all without a recorded access, or have one access's lanes as the run has
/// its own.
bool areUniform(const ShadowPlane &plane, std::size_t first, LaneRun run, const ShadowMemory &shadowMemory)
{
    const ShadowWord leader = plane.at(first);
    const bool isRecorded = shadowMemory.remembers(leader);
    if (isRecorded && leader % warpSize != run.lane) {
        return false;
    }
    const ShadowWord firstRow = plane.row(first / warpSize);
    const ShadowWord lastRow = plane.row((first + run.length - 1) / warpSize);
    // A summed-up row has lane 0 in its first cell, so a run that matches it lies within it.
    if (firstRow != ShadowPlane::mixed && lastRow != ShadowPlane::mixed) {
        return isRecorded || !shadowMemory.remembers(lastRow);
    }
    const ShadowWord *shadowWords = plane.cells(first, run.length);
    if (isRecorded && run.length == warpSize) {
        ShadowWord differences = 0;
        for (unsigned place = 0; place < warpSize; ++place) {
            differences |= shadowWords[place] ^ (leader + place);
        }
        return differences == 0;
    }
    bool areAlike = true;
    for (unsigned place = 0; place < run.length; ++place) {
        areAlike &=
            isRecorded ? shadowWords[place] == leader + place : !shadowMemory.remembers(shadowWords[place]);
    }
    return areAlike;
}

/// The first of the lanes, and those after it that are its neighbours in memory too.
LaneRun firstRunOf(const MemoryAccess &access, LaneMask lanes)
{
    const unsigned first = firstLane(lanes);
    const unsigned end = first + std::countr_one(lanes >> first);
    unsigned lane = first + 1;
    while (lane < end && access.steps[lane] - access.steps[lane - 1] == access.bytes) {
        ++lane;
    }
    return {first, lane - first};
}

ShadowRegion::PlaneSet rivalsOf(const WarpAccess &warpAccess, const ShadowRegion &shadow)
{
    using enum AccessClass;
    const ShadowRegion::PlaneSet writes = ShadowRegion::planesOf(Write) | ShadowRegion::planesOf(StrongWrite);
    const ShadowRegion::PlaneSet plain = ShadowRegion::planesOf(Read) | ShadowRegion::planesOf(Write);
    return (warpAccess.writes() ? allLanes : writes)
           & (warpAccess.isStrong() && shadow.hasOnlySoundAtomics ? plain : allLanes);
}

} // namespace

ConflictSearch::ConflictSearch(const HappensBefore &happensBefore, ShadowMemory &shadowMemory,
                               const sim::Block &block, const MemoryAccess &access,
                               const WarpAccess &warpAccess)
    : m_happensBefore(happensBefore)
    , m_shadowMemory(shadowMemory)
    , m_shadow(shadowMemory.shadowOf(access))
    , m_block(block)
    , m_access(access)
    , m_warpAccess(warpAccess)
{
    m_shadow.fit(access);
    if (warpAccess.isVolatile() || warpAccess.isForBlock()) {
        m_shadow.hasOnlySoundAtomics = false;
    }
    m_conflictingPlanes = rivalsOf(warpAccess, m_shadow);
}

[[gnu::flatten]] void ConflictSearch::run(std::vector<Conflict> &conflicts)
{
    const LaneMask rest = searchRuns();
    if (rest == 0) {
        return;
    }
    const unsigned cells = m_access.bytes >> m_shadow.shift();
    for (const unsigned lane : LanesOf(rest & ~lanesThatChangeNothing())) {
        const std::size_t first = m_access.offsetOf(lane) >> m_shadow.shift();
        for (std::size_t cell = first; cell < first + cells; ++cell) {
            findConflicts(cell, lane, conflicts);
            if (const auto plane = planeToTake(cell, lane)) {
                *m_shadow.usePlane(*plane).cells(cell, 1) = ownShadowWord() + lane;
            }
        }
    }
}

/// Data that many blocks read, and counters that they all add to, soon have two other blocks on record for
/// each cell. If there is nothing to conflict with either, an access leaves such a cell as it is.
LaneMask ConflictSearch::lanesThatChangeNothing() const
{
    const ShadowRegion::PlaneSet own = ShadowRegion::planesOf(classOf(m_warpAccess));
    if ((m_shadow.usedPlanes & (own | m_conflictingPlanes)) != own || (own & m_conflictingPlanes) != 0
        || m_access.bytes != 1U << m_shadow.shift() || !m_happensBefore.treatsLanesAlike(m_block)) {
        return 0;
    }
    const auto blockAt = [this](const ShadowPlane &plane, std::size_t cell) {
        const ShadowWord shadowWord = plane.at(cell);
        return m_shadowMemory.remembers(shadowWord) ? m_shadowMemory.blockOf(shadowWord) : m_block.number;
    };
    const ShadowPlane &firstPlane = m_shadow.plane(firstLane(own));
    const ShadowPlane &secondPlane = m_shadow.plane(firstLane(own) + 1);
    LaneMask lanes = 0;
    for (const unsigned lane : LanesOf(m_access.lanes)) {
        const std::size_t cell = m_access.offsetOf(lane) >> m_shadow.shift();
        const std::uint64_t one = blockAt(firstPlane, cell);
        const std::uint64_t other = blockAt(secondPlane, cell);
        lanes |= one != other && one != m_block.number && other != m_block.number ? laneBit(lane) : 0;
    }
    return lanes;
}

/// A warp has one run of lanes, or one for each row of a narrow block. Returns the lanes that are left.
LaneMask ConflictSearch::searchRuns()
{
    constexpr unsigned shortestRun = 4;
    LaneMask rest = m_access.lanes;
    if (m_access.bytes != 1U << m_shadow.shift() || !m_happensBefore.treatsLanesAlike(m_block)) {
        return rest;
    }
    while (rest != 0) {
        const bool isOneRun = m_access.runLength != 0;
        const LaneRun run =
            isOneRun ? LaneRun{firstLane(rest), m_access.runLength} : firstRunOf(m_access, rest);
        if ((!isOneRun && run.length < shortestRun) || !searchRun(run)) {
            break;
        }
        rest &= ~(allLanes >> (warpSize - run.length) << run.lane);
    }
    return rest;
}

/// Where all cells of a run have had the same history, its first lane speaks for the others. False if they
/// have not, or if there is a conflict.
bool ConflictSearch::searchRun(LaneRun run)
{
    const unsigned lane = run.lane;
    const std::size_t first = m_access.offsetOf(lane) >> m_shadow.shift();
    for (const unsigned number : LanesOf(
             m_shadow.usedPlanes & (m_conflictingPlanes | ShadowRegion::planesOf(classOf(m_warpAccess))))) {
        const ShadowPlane &plane = m_shadow.plane(number);
        if (!areUniform(plane, first, run, m_shadowMemory)
            || ((m_conflictingPlanes >> number & 1) != 0
                && orderOf(plane.at(first), lane) != AccessOrder::Ordered)) {
            return false;
        }
    }
    const auto number = planeToTake(first, lane);
    if (number && run.length == warpSize && first % warpSize == 0) {
        m_shadow.usePlane(*number).row(first / warpSize) = ownShadowWord();
    } else if (number) {
        ShadowWord *shadowWords = m_shadow.usePlane(*number).cells(first, run.length);
        std::iota(shadowWords, shadowWords + run.length, ownShadowWord() + lane);
    }
    return true;
}

void ConflictSearch::findConflicts(std::size_t cell, unsigned lane, std::vector<Conflict> &conflicts) const
{
    for (const unsigned plane : LanesOf(m_shadow.usedPlanes & m_conflictingPlanes)) {
        const ShadowWord shadowWord = m_shadow.plane(plane).at(cell);
        if (const AccessOrder order = orderOf(shadowWord, lane); order != AccessOrder::Ordered) [[unlikely]] {
            conflicts.push_back({.earlier = m_shadowMemory.laneAccessOf(shadowWord),
                                 .lane = lane,
                                 .offset = cell << m_shadow.shift(),
                                 .bytes = static_cast<std::uint8_t>(1U << m_shadow.shift()),
                                 .isSameAccess = shadowWord / warpSize == m_shadowWord / warpSize,
                                 .followsRead = wasReadAtLine(cell),
                                 .isCertain = order == AccessOrder::Unordered});
        }
    }
}

/// Two accesses that need no order count as ordered.
AccessOrder ConflictSearch::orderOf(ShadowWord shadowWord, unsigned lane) const
{
    if (!m_shadowMemory.remembers(shadowWord)) {
        return AccessOrder::Ordered;
    }
    if (m_warpAccess.traits.isReadOnly) {
        return AccessOrder::Unordered; // Its rivals are writes, and nothing brings its cache up to date.
    }
    const LaneAccess earlier = m_shadowMemory.laneAccessOf(shadowWord);
    if (areMeantToMeet(earlier.warpAccess, m_warpAccess)) {
        return AccessOrder::Ordered;
    }
    const AccessOrder order = m_happensBefore.orderOf(earlier, m_block, m_warpAccess.warp, lane);
    if (order == AccessOrder::Ordered || areOrderedByMatrix(earlier.warpAccess, m_warpAccess)) {
        return AccessOrder::Ordered;
    }
    if (!needsNoFence(earlier.warpAccess, m_warpAccess)) {
        return order;
    }
    const unsigned thread = m_warpAccess.warp * warpSize + lane;
    const bool rereads = earlier.warpAccess.isStrong() && !m_warpAccess.writes()
                         && m_happensBefore.hasPolled(earlier, m_block, thread, m_access.addressOf(lane));
    return rereads ? AccessOrder::Ordered
                   : std::max(order, m_happensBefore.observedOrderOf(earlier, m_block, thread));
}

bool ConflictSearch::wasReadAtLine(std::size_t cell) const
{
    for (const unsigned plane : LanesOf(ShadowRegion::planesOf(AccessClass::Read)
                                        | ShadowRegion::planesOf(AccessClass::StrongRead))) {
        const ShadowWord shadowWord = shadowWordAt(plane, cell);
        if (m_shadowMemory.remembers(shadowWord)
            && m_shadowMemory.laneAccessOf(shadowWord).warpAccess.line == m_warpAccess.line) {
            return true;
        }
    }
    return false;
}

std::optional<unsigned> ConflictSearch::planeToTake(std::size_t cell, unsigned lane) const
{
    const unsigned plane = firstLane(ShadowRegion::planesOf(classOf(m_warpAccess)));
    const auto givesWay = [&](ShadowWord shadowWord) {
        return !m_shadowMemory.remembers(shadowWord)
               || m_happensBefore.orderOf(m_shadowMemory.laneAccessOf(shadowWord), m_block, m_warpAccess.warp,
                                          lane)
                      == AccessOrder::Ordered;
    };
    const ShadowWord one = shadowWordAt(plane, cell);
    if (givesWay(one)) {
        return plane;
    }
    const ShadowWord other = shadowWordAt(plane + 1, cell);
    if (givesWay(other)) {
        return plane + 1;
    }
    const WarpAccess kept = m_shadowMemory.laneAccessOf(one).warpAccess;
    const bool isFarther =
        distanceOf(kept, m_warpAccess) > distanceOf(kept, m_shadowMemory.laneAccessOf(other).warpAccess);
    return isFarther ? std::optional(plane + 1) : std::nullopt;
}

ShadowWord ConflictSearch::shadowWordAt(unsigned plane, std::size_t cell) const
{
    return (m_shadow.usedPlanes >> plane & 1) != 0 ? m_shadow.plane(plane).at(cell) : 0;
}

ShadowWord ConflictSearch::ownShadowWord()
{
    if (m_shadowWord == 0) {
        m_shadowWord = m_shadowMemory.add(m_warpAccess);
    }
    return m_shadowWord;
}

} // namespace warpglass::analysis
