#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/races/InstructionTraits.h"

namespace warpglass::analysis {

/// Finds the races of bulk copies and `wgmma` that their own thread's order does not rule out: an access to
/// what one has yet to read or write, and a read of what threads wrote with no proxy fence between.
///
/// The functions that return a bool say whether they have reported something.
class AsyncHazards
{
public:
    explicit AsyncHazards(FindingCollector &findings)
        : m_findings(findings)
    {}

    void startBlock(const sim::Block &block);
    void synchronise(const Context &context, const sim::SyncEvent &event);

    /// For an access that is no piece of an operation.
    bool checkAccess(const Context &context, const Op &op, const MemoryAccess &access, AccessTraits traits);
    bool checkStart(const Context &context, const Op &op, const sim::AsyncOperation &operation);
    void reportAccumulator(const Context &context, const Op &op, const sim::AsyncOperation *product);

private:
    /// The last time that a thread wrote to a chunk of shared memory.
    struct GenericWrite
    {
        std::uint64_t time = 0; ///< 0 if none has, or if a copy has since.
        LineId line = LineId::None;
        std::uint32_t thread = 0;
    };

    /// A fence covers its own warp's writes, and those of others up to the last time that any synchronised.
    struct ProxyState
    {
        std::vector<GenericWrite> writes; ///< By chunk.
        std::array<std::uint64_t, warpSize> fencedForWarp{};
        std::uint64_t fencedForAll = 0;
        std::uint64_t synchronised = 0;
    };

    /// What the running lanes do to bytes that a pending operation has a claim on.
    struct Intrusion
    {
        std::string action; ///< "read", or "began a copy to".
        bool writes = false;
        LaneMask lanes = 0;
        std::uint8_t elementBytes = 4;
    };

    template <class Overlap>
    bool checkAgainstPending(const Context &context, const Op &op, const Intrusion &intrusion,
                             const Overlap &overlapWith);
    void noteWrite(const Context &context, const Op &op, const MemoryAccess &access, bool isCopy);
    bool checkProxyFences(const Context &context, const sim::AsyncOperation &operation);

    FindingCollector &m_findings;
    PerBlock<ProxyState> m_proxies;
    std::uint64_t m_now = 0;
};

} // namespace warpglass::analysis
