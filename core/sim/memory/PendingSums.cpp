#include "core/sim/memory/PendingSums.h"

#include <atomic>
#include <utility>

namespace warpglass::sim {

PendingSums::PendingSums(std::span<const HostExtent> extents)
    : m_real(extents)
    , m_masked(extents.begin(), extents.end())
    , m_copies(extents.size())
{}

void PendingSums::open(std::uint64_t number)
{
    constexpr std::uint64_t largestCopy = 256 * 1024;
    if (number >= m_real.size() || m_real[number].bytes > largestCopy || m_real[number].constant) {
        return;
    }
    const auto [entry, isNew] = m_storage.try_emplace(number, m_real[number].bytes / 4);
    if (!isNew || entry->second.empty()) {
        return;
    }
    m_masked[number] = {};
    m_copies[number] = {reinterpret_cast<std::byte *>(entry->second.data()), entry->second.size() * 4};
}

void PendingSums::settle(std::uint32_t number)
{
    if (!m_copies[number].data) {
        return;
    }
    const std::vector<std::uint32_t> sums = std::exchange(m_storage[number], {});
    auto *counters = reinterpret_cast<std::uint32_t *>(m_real[number].data);
    for (std::size_t index = 0; index < sums.size(); ++index) {
        if (sums[index] != 0) {
            std::atomic_ref(counters[index]) += sums[index];
        }
    }
    m_copies[number] = {};
    m_masked[number] = m_real[number];
}

void PendingSums::settleAll()
{
    for (const auto &[number, sums] : m_storage) {
        settle(number);
    }
}

} // namespace warpglass::sim
