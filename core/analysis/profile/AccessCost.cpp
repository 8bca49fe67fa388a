#include "core/analysis/profile/AccessCost.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

constexpr std::uint32_t wavefrontBytes = bankCount * bankBytes;

/// Tells new numbers from those that it has seen, among a warp's worth.
class SeenSet
{
public:
    bool isNew(std::uint32_t number)
    {
        constexpr std::uint32_t scatter = 0x9e3779b1;
        for (std::uint32_t place = number * scatter >> 26;; place = (place + 1) % 64) {
            if ((m_taken >> place & 1) == 0) {
                m_taken |= 1ULL << place;
                m_numbers[place] = number;
                return true;
            }
            if (m_numbers[place] == number) {
                return false;
            }
        }
    }

private:
    std::uint64_t m_taken = 0;
    std::array<std::uint32_t, 64> m_numbers;
};

/// The lanes of an access lie within 4 GiB, so the low words of their addresses tell them apart.
std::uint32_t placeOf(const MemoryAccess &access, unsigned lane)
{
    return static_cast<std::uint32_t>(access.region.start + access.first) + access.steps[lane];
}

std::uint32_t sectorsOf(const MemoryAccess &access)
{
    SeenSet sieve;
    std::uint32_t sectors = 0;
    for (const unsigned lane : LanesOf(access.lanes)) {
        sectors += sieve.isNew(placeOf(access, lane) / sectorBytes) ? 1 : 0;
    }
    return sectors;
}

/// A bank serves one word in a pass, to any number of lanes. A wide element takes adjacent banks, so its
/// first speaks for the rest.
std::uint32_t passesOf(const MemoryAccess &access, LaneMask lanes)
{
    SeenSet sieve;
    std::array<std::uint8_t, bankCount> words{};
    for (const unsigned lane : LanesOf(lanes)) {
        const std::uint32_t word = placeOf(access, lane) / bankBytes;
        words[word % bankCount] += sieve.isNew(word) ? 1 : 0;
    }
    return std::ranges::max(words);
}

bool pairsAgree(const MemoryAccess &access, unsigned distance)
{
    for (const unsigned lane : LanesOf(access.lanes)) {
        if ((access.lanes & laneBit(lane ^ distance)) != 0
            && access.steps[lane] != access.steps[lane ^ distance]) {
            return false;
        }
    }
    return true;
}

/// Elements of 8 bytes go by half warps, and those of 16 by quarters. A load takes twice as many lanes at
/// once if each wants the same element as its neighbour, or each the same as the lane two away.
unsigned lanesPerPhase(const MemoryAccess &access)
{
    if (access.bytes <= bankBytes) {
        return warpSize;
    }
    const bool merges = access.kind == AccessKind::Read && (pairsAgree(access, 1) || pairsAgree(access, 2));
    return wavefrontBytes / access.bytes * (merges ? 2 : 1);
}

} // namespace

AccessCost costOf(const MemoryAccess &access)
{
    AccessCost cost{.lanes = static_cast<std::uint32_t>(std::popcount(access.lanes))};
    if (!access.isShared()) {
        cost.actual = sectorsOf(access);
        cost.least = std::min(cost.actual, (cost.lanes * access.bytes + sectorBytes - 1) / sectorBytes);
        return cost;
    }
    const unsigned width = lanesPerPhase(access);
    for (unsigned first = 0; first < warpSize; first += width) {
        const LaneMask lanes = access.lanes & allLanes >> (warpSize - width) << first;
        cost.actual += passesOf(access, lanes);
        cost.least += lanes != 0 ? 1 : 0;
    }
    return cost;
}

} // namespace warpglass::analysis
