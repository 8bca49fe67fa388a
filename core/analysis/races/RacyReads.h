#pragma once

#include "core/analysis/races/WarpAccess.h"

namespace warpglass::analysis {

/// Where and when the reads of one run race with a write. An observed job always runs in the same order, so a
/// second run can tell such a read as it is made, even if its write comes later.
class RacyReads
{
public:
    /// Other threads' reads of these bytes, between two times that are both included.
    struct Window
    {
        std::uint64_t address = 0;
        LogicalTime until = 0;
        LogicalTime from = 0;
        ThreadId writer;
        std::uint8_t bytes = 0; ///< A power of two, of which the address is a multiple.
    };

    /// False if there is no room for more.
    bool add(const Window &window);
    bool isEmpty() const { return m_windows.empty(); }

    /// To be called after the last add(), and before racyLanes().
    void sort();

    LaneMask racyLanes(const Context &context, const MemoryAccess &read, LogicalTime now) const;

private:
    bool isRacy(std::uint64_t address, ThreadId reader, LogicalTime now) const;

    std::vector<Window> m_windows;
    unsigned m_sizes = 0; ///< The sizes of all windows, as bits.
};

} // namespace warpglass::analysis
