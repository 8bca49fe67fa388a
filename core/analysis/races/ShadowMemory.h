#pragma once

#include "core/analysis/races/ShadowPlane.h"
#include "core/analysis/races/WarpAccess.h"

#include <unordered_map>

namespace warpglass::analysis {

/// Accesses are remembered by class, since each class conflicts with different others.
enum class AccessClass : std::uint8_t { Read, Write, StrongRead, StrongWrite };

inline AccessClass classOf(const WarpAccess &warpAccess)
{
    return static_cast<AccessClass>((warpAccess.isStrong() ? 2 : 0) + (warpAccess.writes() ? 1 : 0));
}

/// Who has accessed each cell of one region. A cell has two shadow words for each class, which lie in planes.
/// Cells are as large as the smallest access so far.
class ShadowRegion
{
public:
    static constexpr unsigned planeCount = 8;

    /// One bit for each plane. A class has the planes `2 * class` and the one after.
    using PlaneSet = std::uint32_t;

    static constexpr PlaneSet planesOf(AccessClass accessClass)
    {
        return 3U << 2 * static_cast<unsigned>(accessClass);
    }

    /// Makes the cells small enough for an access. A region of another size starts afresh.
    void fit(const MemoryAccess &access)
    {
        if (access.region.bytes != m_bytes || access.bytes < 1U << m_shift) [[unlikely]] {
            reshape(access);
        }
    }

    /// A cell has 1 << shift() bytes.
    unsigned shift() const { return m_shift; }
    std::size_t cellCount() const { return (m_bytes >> m_shift) + 1; }

    /// One of those that are used.
    const ShadowPlane &plane(unsigned number) const { return m_planes[number]; }

    const ShadowPlane &usePlane(unsigned number)
    {
        if (!m_planes[number]) [[unlikely]] {
            m_planes[number] = ShadowPlane(cellCount());
        }
        usedPlanes |= 1U << number;
        return m_planes[number];
    }

    PlaneSet usedPlanes = 0; ///< Those with shadow words that the ShadowMemory has not forgotten.
    bool hasOnlySoundAtomics =
        true; ///< None of its strong accesses was volatile, or atomic only within a block.

private:
    void reshape(const MemoryAccess &access);

    std::uint64_t m_bytes = 0;
    unsigned m_shift = 0;
    std::array<ShadowPlane, planeCount> m_planes;
};

/// The shadow memory of a block's shared memory, or of the device's global memory: for each cell, the earlier
/// accesses that a new one may conflict with.
class ShadowMemory
{
public:
    /// A region is a shared variable, an allocation or a chunk of the heap.
    ShadowRegion &shadowOf(const MemoryAccess &access);

    /// For an allocation or a chunk that is freed.
    void drop(std::uint64_t address);

    /// The shadow word of lane 0.
    ShadowWord add(const WarpAccess &warpAccess);

    bool remembers(ShadowWord shadowWord) const { return shadowWord >= m_floor; }
    std::uint64_t blockOf(ShadowWord shadowWord) const
    {
        return m_warpAccesses[(shadowWord - m_floor) / warpSize].block;
    }
    LaneAccess laneAccessOf(ShadowWord shadowWord) const
    {
        return {m_warpAccesses[(shadowWord - m_floor) / warpSize], shadowWord % warpSize};
    }

    /// Forgets all accesses, without a look at the shadow words.
    void forget();

    /// To be called between accesses, since it may change the shadow words. False if there is no room to be
    /// had.
    bool makeRoom() { return m_warpAccesses.size() < m_compactAt || compact(); }

private:
    bool compact();
    std::vector<const ShadowPlane *> planes() const;

    static constexpr std::size_t fewestToCompact = 1 << 16;

    ShadowWord m_floor = warpSize; ///< The shadow word of the first access. Lower ones are stale.
    std::vector<WarpAccess> m_warpAccesses;
    std::size_t m_compactAt = fewestToCompact;
    std::vector<ShadowRegion> m_shadows; ///< By the number of the allocation, or of the shared variable.
    std::unordered_map<std::uint64_t, ShadowRegion> m_heapShadows;
};

} // namespace warpglass::analysis
