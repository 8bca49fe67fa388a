#include "core/analysis/races/ShadowMemory.h"

#include "core/base/Containers.h"
#include "core/platform/Host.h"

#include <algorithm>
#include <ranges>

namespace warpglass::analysis {
namespace {

/// Half of what shadow words can number. The other half is room for the floor to rise.
constexpr std::size_t maxWarpAccesses = 1 << 26;

} // namespace

void ShadowRegion::reshape(const MemoryAccess &access)
{
    const ShadowRegion coarse = std::exchange(*this, {});
    m_bytes = access.region.bytes;
    hasOnlySoundAtomics = coarse.hasOnlySoundAtomics;
    m_shift = std::countr_zero(access.bytes);
    for (const unsigned number : LanesOf(coarse.m_bytes == m_bytes ? coarse.usedPlanes : 0)) {
        const ShadowPlane &fine = usePlane(number);
        for (std::size_t cell = 0; cell < cellCount(); ++cell) {
            if (const ShadowWord shadowWord = coarse.plane(number).at(cell >> (coarse.m_shift - m_shift))) {
                *fine.cells(cell, 1) = shadowWord;
            }
        }
    }
}

ShadowRegion &ShadowMemory::shadowOf(const MemoryAccess &access)
{
    const std::uint64_t start = access.region.start;
    if (access.space == sim::address::Kind::Heap) {
        return m_heapShadows[start];
    }
    const std::size_t number =
        access.isShared() ? sim::address::sharedVariableOf(start) : sim::address::numberOf(start);
    if (number >= m_shadows.size()) [[unlikely]] {
        m_shadows.resize(number + 1);
    }
    return m_shadows[number];
}

void ShadowMemory::drop(std::uint64_t address)
{
    if (sim::address::kindOf(address) != sim::address::Kind::Allocation) {
        m_heapShadows.erase(address);
    } else if (const std::size_t number = sim::address::numberOf(address); number < m_shadows.size()) {
        m_shadows[number] = {};
    }
}

ShadowWord ShadowMemory::add(const WarpAccess &warpAccess)
{
    m_warpAccesses.push_back(warpAccess);
    return m_floor + (m_warpAccesses.size() - 1) * warpSize;
}

void ShadowMemory::forget()
{
    m_floor += m_warpAccesses.size() * warpSize;
    m_warpAccesses.clear();
    m_heapShadows.clear();
    for (ShadowRegion &shadow : m_shadows) {
        shadow.usedPlanes = 0;
    }
    if (m_floor / warpSize >= maxWarpAccesses / 2) {
        *this = {};
    }
}

std::vector<const ShadowPlane *> ShadowMemory::planes() const
{
    std::vector<const ShadowPlane *> all;
    const auto collect = [&](const ShadowRegion &shadow) {
        for (const unsigned number : LanesOf(shadow.usedPlanes)) {
            all.push_back(&shadow.plane(number));
        }
    };
    std::ranges::for_each(m_shadows, collect);
    std::ranges::for_each(m_heapShadows | std::views::values, collect);
    return all;
}

/// Keeps only the accesses that some shadow word names. It waits until that is worth a walk over all shadow
/// words.
bool ShadowMemory::compact()
{
    constexpr std::size_t shadowWordsPerWarpAccess = 16;
    const std::vector<const ShadowPlane *> all = planes();
    const std::size_t shadowWords = sumOf<std::size_t>(all, &ShadowPlane::rowCount) * warpSize;
    m_compactAt = std::min(maxWarpAccesses, shadowWords / shadowWordsPerWarpAccess);
    if (m_warpAccesses.size() < m_compactAt) {
        std::vector<WarpAccess> roomy;
        roomy.reserve(m_compactAt);
        platform::adviseHugePages(roomy.data(), m_compactAt * sizeof(WarpAccess));
        roomy.assign(m_warpAccesses.begin(), m_warpAccesses.end());
        m_warpAccesses = std::move(roomy);
        return true;
    }
    std::vector<ShadowWord> renamed(m_warpAccesses.size());
    const std::vector<WarpAccess> old = std::exchange(m_warpAccesses, {});
    const auto rename = [&](ShadowWord &shadowWord) {
        if (remembers(shadowWord)) {
            const std::size_t warpAccess = (shadowWord - m_floor) / warpSize;
            renamed[warpAccess] = renamed[warpAccess] != 0 ? renamed[warpAccess] : add(old[warpAccess]);
            shadowWord = renamed[warpAccess] + shadowWord % warpSize;
        }
    };
    for (const ShadowPlane *plane : all) {
        for (std::size_t row = 0; row < plane->rowCount(); ++row) {
            const bool isMixed = plane->row(row) == ShadowPlane::mixed;
            std::ranges::for_each(isMixed ? std::span(plane->cells(row * warpSize, warpSize), warpSize)
                                          : std::span(&plane->row(row), 1),
                                  rename);
        }
    }
    m_compactAt = std::clamp(2 * m_warpAccesses.size(), fewestToCompact, maxWarpAccesses);
    return m_warpAccesses.size() < maxWarpAccesses / 2;
}

} // namespace warpglass::analysis
