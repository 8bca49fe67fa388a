#include "core/analysis/races/RacyReads.h"

#include <algorithm>

namespace warpglass::analysis {
namespace {

constexpr std::size_t maxWindows = 1 << 23;

std::pair<std::uint64_t, LogicalTime> keyOf(const RacyReads::Window &window)
{
    return {window.address, window.until};
}

} // namespace

bool RacyReads::add(const Window &window)
{
    if (m_windows.size() == maxWindows) {
        return false;
    }
    m_windows.push_back(window);
    m_sizes |= window.bytes;
    return true;
}

/// Makes each window begin no later than those after it at its address, so that a search can stop early.
void RacyReads::sort()
{
    std::ranges::sort(m_windows, {}, keyOf);
    for (std::size_t index = m_windows.size(); index-- > 1;) {
        if (m_windows[index - 1].address == m_windows[index].address) {
            m_windows[index - 1].from = std::min(m_windows[index - 1].from, m_windows[index].from);
        }
    }
}

LaneMask RacyReads::racyLanes(const Context &context, const MemoryAccess &read, LogicalTime now) const
{
    LaneMask lanes = 0;
    for (const unsigned lane : LanesOf(read.lanes)) {
        const std::uint64_t start = read.addressOf(lane);
        for (const unsigned shift : LanesOf(m_sizes)) {
            for (std::uint64_t cell = start >> shift << shift; cell < start + read.bytes;
                 cell += 1U << shift) {
                lanes |= isRacy(cell, threadOf(context, lane), now) ? laneBit(lane) : 0;
            }
        }
    }
    return lanes;
}

bool RacyReads::isRacy(std::uint64_t address, ThreadId reader, LogicalTime now) const
{
    auto window = std::ranges::lower_bound(m_windows, std::pair(address, now), {}, keyOf);
    for (; window != m_windows.end() && window->address == address && window->from <= now; ++window) {
        if (window->writer != reader) {
            return true;
        }
    }
    return false;
}

} // namespace warpglass::analysis
