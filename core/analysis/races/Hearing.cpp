#include "core/analysis/races/Hearing.h"

#include <numeric>

namespace warpglass::analysis {
namespace {

enum class Distance : std::uint8_t { Lanes, Warps, Blocks };

Distance distanceOf(const Deed &one, const Deed &other)
{
    if (one.block != other.block) {
        return Distance::Blocks;
    }
    return one.warp != other.warp ? Distance::Warps : Distance::Lanes;
}

/// Atomics are made to meet each other, within their scope, and a volatile flag to meet its store. Volatile
/// data is not: nothing says which value it gets.
bool areMeantToMeet(const Deed &one, const Deed &other)
{
    const Deed &reader = one.writes() ? other : one;
    const Deed &writer = one.writes() ? one : other;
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
bool areOrderedByMatrix(const Deed &earlier, const Deed &deed)
{
    return (deed.traits.isMatrix || (earlier.traits.isMatrix && !earlier.writes()))
           && distanceOf(earlier, deed) == Distance::Lanes;
}

/// These come after a flag that was loaded without a fence: volatile and atomic accesses, as in the CUDA
/// guide's last block, and the store that clears the flag.
bool needsNoFence(const Deed &earlier, const Deed &deed)
{
    return deed.isStrong() || (earlier.isStrong() && deed.writes());
}

/// Whether the cells of a run are all without a witness, or have one deed's lanes as the run has its own.
bool areUniform(const Plane &plane, std::size_t first, const Touch &run, const Ledger &ledger)
{
    const Stamp leader = plane.at(first);
    const bool isWitnessed = ledger.remembers(leader);
    if (isWitnessed && leader % warpSize != firstLane(run.lanes)) {
        return false;
    }
    const Stamp firstRow = plane.row(first / warpSize);
    const Stamp lastRow = plane.row((first + run.runLength - 1) / warpSize);
    // A summed-up row has lane 0 in its first cell, so a run that matches it lies within it.
    if (firstRow != Plane::mixed && lastRow != Plane::mixed) {
        return isWitnessed || !ledger.remembers(lastRow);
    }
    const Stamp *stamps = plane.cells(first, run.runLength);
    bool areAlike = true;
    for (unsigned place = 0; place < run.runLength; ++place) {
        areAlike &= isWitnessed ? stamps[place] == leader + place : !ledger.remembers(stamps[place]);
    }
    return areAlike;
}

Shadow::PlaneSet rivalsOf(const Deed &deed, const Shadow &shadow)
{
    using enum AccessClass;
    const Shadow::PlaneSet writes = Shadow::planesOf(Write) | Shadow::planesOf(StrongWrite);
    const Shadow::PlaneSet plain = Shadow::planesOf(Read) | Shadow::planesOf(Write);
    return (deed.writes() ? allLanes : writes)
           & (deed.isStrong() && shadow.hasOnlySoundAtomics ? plain : allLanes);
}

} // namespace

Hearing::Hearing(const Causality &causality, Ledger &ledger, const sim::Block &block, const Touch &touch,
                 const Deed &deed)
    : m_causality(causality)
    , m_ledger(ledger)
    , m_shadow(ledger.shadowOf(touch))
    , m_block(block)
    , m_touch(touch)
    , m_deed(deed)
{
    m_shadow.fit(touch);
    if (deed.isVolatile() || deed.isForBlock()) {
        m_shadow.hasOnlySoundAtomics = false;
    }
    m_rivals = rivalsOf(deed, m_shadow);
}

[[gnu::flatten]] void Hearing::hold(std::vector<Clash> &clashes)
{
    if (m_touch.runLength != 0 && m_touch.bytes == 1U << m_shadow.shift() && holdForRun()) {
        return;
    }
    const unsigned cells = m_touch.bytes >> m_shadow.shift();
    for (const unsigned lane : LanesOf(m_touch.lanes)) {
        const std::size_t first = m_touch.offsetOf(lane) >> m_shadow.shift();
        for (std::size_t cell = first; cell < first + cells; ++cell) {
            findClashes(cell, lane, clashes);
            if (const auto plane = planeToTake(cell, lane)) {
                *m_shadow.usePlane(*plane).cells(cell, 1) = ownStamp() + lane;
            }
        }
    }
}

/// Where all cells of a run have had the same history, its first lane speaks for the warp. False if they have
/// not, or if there is a clash.
bool Hearing::holdForRun()
{
    if (!m_causality.treatsLanesAlike(m_block)) {
        return false;
    }
    const std::size_t first = m_touch.first >> m_shadow.shift();
    const unsigned lane = firstLane(m_touch.lanes);
    for (const unsigned number :
         LanesOf(m_shadow.usedPlanes & (m_rivals | Shadow::planesOf(classOf(m_deed))))) {
        const Plane &plane = m_shadow.plane(number);
        if (!areUniform(plane, first, m_touch, m_ledger)
            || ((m_rivals >> number & 1) != 0 && orderOf(plane.at(first), lane) != Order::Ordered)) {
            return false;
        }
    }
    const auto number = planeToTake(first, lane);
    if (number && m_touch.isWholeRun() && first % warpSize == 0) {
        m_shadow.usePlane(*number).row(first / warpSize) = ownStamp();
    } else if (number) {
        Stamp *stamps = m_shadow.usePlane(*number).cells(first, m_touch.runLength);
        std::iota(stamps, stamps + m_touch.runLength, ownStamp() + lane);
    }
    return true;
}

void Hearing::findClashes(std::size_t cell, unsigned lane, std::vector<Clash> &clashes) const
{
    for (const unsigned plane : LanesOf(m_shadow.usedPlanes & m_rivals)) {
        const Stamp stamp = m_shadow.plane(plane).at(cell);
        if (const Order order = orderOf(stamp, lane); order != Order::Ordered) [[unlikely]] {
            clashes.push_back({.earlier = m_ledger.witnessOf(stamp),
                               .lane = lane,
                               .offset = cell << m_shadow.shift(),
                               .bytes = static_cast<std::uint8_t>(1U << m_shadow.shift()),
                               .isSameAccess = stamp / warpSize == m_stamp / warpSize,
                               .followsRead = wasReadAtLine(cell),
                               .isCertain = order == Order::Unordered});
        }
    }
}

/// Two accesses that need no order count as ordered.
Order Hearing::orderOf(Stamp stamp, unsigned lane) const
{
    if (!m_ledger.remembers(stamp)) {
        return Order::Ordered;
    }
    if (m_deed.traits.isReadOnly) {
        return Order::Unordered; // Its rivals are writes, and nothing brings its cache up to date.
    }
    const Witness earlier = m_ledger.witnessOf(stamp);
    if (areMeantToMeet(earlier.deed, m_deed)) {
        return Order::Ordered;
    }
    const Order order = m_causality.orderOf(earlier, m_block, m_deed.warp, lane);
    if (order == Order::Ordered || areOrderedByMatrix(earlier.deed, m_deed)) {
        return Order::Ordered;
    }
    return needsNoFence(earlier.deed, m_deed)
               ? std::max(order, m_causality.observedOrderOf(earlier, m_block, m_deed.warp * warpSize + lane))
               : order;
}

bool Hearing::wasReadAtLine(std::size_t cell) const
{
    for (const unsigned plane :
         LanesOf(Shadow::planesOf(AccessClass::Read) | Shadow::planesOf(AccessClass::StrongRead))) {
        const Stamp stamp = stampAt(plane, cell);
        if (m_ledger.remembers(stamp) && m_ledger.witnessOf(stamp).deed.line == m_deed.line) {
            return true;
        }
    }
    return false;
}

std::optional<unsigned> Hearing::planeToTake(std::size_t cell, unsigned lane) const
{
    const unsigned plane = firstLane(Shadow::planesOf(classOf(m_deed)));
    const auto givesWay = [&](Stamp stamp) {
        return !m_ledger.remembers(stamp)
               || m_causality.orderOf(m_ledger.witnessOf(stamp), m_block, m_deed.warp, lane)
                      == Order::Ordered;
    };
    const Stamp one = stampAt(plane, cell);
    if (givesWay(one)) {
        return plane;
    }
    const Stamp other = stampAt(plane + 1, cell);
    if (givesWay(other)) {
        return plane + 1;
    }
    const Deed kept = m_ledger.witnessOf(one).deed;
    const bool isFarther = distanceOf(kept, m_deed) > distanceOf(kept, m_ledger.witnessOf(other).deed);
    return isFarther ? std::optional(plane + 1) : std::nullopt;
}

Stamp Hearing::stampAt(unsigned plane, std::size_t cell) const
{
    return (m_shadow.usedPlanes >> plane & 1) != 0 ? m_shadow.plane(plane).at(cell) : 0;
}

Stamp Hearing::ownStamp()
{
    if (m_stamp == 0) {
        m_stamp = m_ledger.add(m_deed);
    }
    return m_stamp;
}

} // namespace warpglass::analysis
