#pragma once

#include "core/analysis/Places.h"

namespace warpglass::analysis {

/// Notices buffers that a job writes in part, which often means that the grid is too small.
class CoverageCheck : public sim::Observer
{
public:
    explicit CoverageCheck(std::span<const WatchedBuffer> buffers);

    sim::Subscriptions subscriptions() const override { return {.memory = true}; }
    bool needsAccesses(AccessKind kind) const override { return kind != AccessKind::Read; }
    void accessing(const Context &context, const Op &op, const MemoryAccess &access) override;

    /// To be asked after the last launch.
    std::vector<Finding> notes() const;

    /// For each buffer in order. It says nothing of those that were filled.
    std::vector<WrittenBytes> writtenBytes() const;

private:
    struct Coverage
    {
        std::string name; ///< Empty for an allocation that is not watched.
        std::uint64_t elements = 0;
        std::uint64_t elementBytes = 1;
        std::vector<std::uint64_t> written; ///< One bit for each element. Empty until the first write.
        SourceLocation location;            ///< With the launch, of the first write.
        LaunchId launch;
        bool hasAtomics = false; ///< Then it is a table of sums, of which some may well stay 0.
        std::optional<WrittenBytes> writtenBytes; ///< If it began unset.

        void mark(std::uint64_t offset, std::uint64_t bytes);
    };

    std::vector<Coverage> m_buffers;          ///< By allocation.
    std::vector<std::uint32_t> m_allocations; ///< By buffer.
};

} // namespace warpglass::analysis
