#pragma once

#include "core/analysis/FindingCollector.h"

namespace warpglass::analysis {

/// The words of a block's shared memory that an asynchronous copy is still to write.
class CopiesInFlight
{
public:
    struct Copy
    {
        LineId line = LineId::None;
        std::uint32_t thread = 0;
        bool isPending = false;
    };

    bool isEmpty() const { return m_words.empty(); }
    void clear() { m_words.clear(); }
    void start(const Context &context, const MemoryAccess &target, LineId line);
    Copy finish(const sim::PendingCopy &copy);

    /// Reports the lanes that touch such a word, and says whether there were any. Not for an empty table.
    bool reportEarlyAccess(const Context &context, const MemoryAccess &access, LineId line,
                           FindingCollector &findings) const;

    /// The same for a write to global memory that one of the warp's copies may still have to read.
    bool reportOverwrittenSource(const Context &context, const MemoryAccess &access, LineId line,
                                 FindingCollector &findings) const;

private:
    std::vector<Copy> m_words; ///< Empty until the block's first copy.
};

} // namespace warpglass::analysis
