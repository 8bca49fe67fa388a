#pragma once

#include "core/analysis/unset/Padding.h"
#include "core/analysis/unset/RegisterDefinedness.h"

#include <unordered_map>
#include <unordered_set>

namespace warpglass::analysis {

/// Follows values that nothing has defined, bit by bit, from where they are read to where they are used: each
/// register and each byte has definedness bits, as in Memcheck and MemorySanitizer.
/// Filled buffers, `__device__` variables and what the heap holds already are defined from the start. All
/// else is not.
///
/// While all registers of a warp are defined, its instructions can change nothing here, and are not followed.
class UnsetCheck : public sim::Observer
{
public:
    /// The lanes of a read that get an undefined value, whatever memory holds.
    using PoisonedLanes = std::function<LaneMask(const Context &, const MemoryAccess &)>;

    /// The buffers must outlive it. With `poisonedLanes` the check is strict, so that no finding is proof
    /// that those values went nowhere.
    UnsetCheck(FindingCollector &findings, std::span<const WatchedBuffer> buffers,
               PoisonedLanes poisonedLanes = {});

    sim::Subscriptions subscriptions() const override
    {
        return {.memory = true, .synchronisation = true, .instructions = true};
    }

    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    void freeing(std::uint64_t address) override;
    void beginningRoutine(const Context &context, const Op &op) override;
    bool needsInstruction(const Context &context, const Op &op) override;
    void executing(const Context &context, const Op &op) override;
    bool needsSynchronisation(sim::SyncEvent::Kind kind) const override
    {
        return kind == sim::SyncEvent::Kind::WarpMeeting;
    }
    void synchronising(const Context &context, const Op &op, const sim::SyncEvent &event) override;
    void accessing(const Context &context, const Op &op, const MemoryAccess &access) override;

private:
    struct BlockDefinedness
    {
        std::vector<WarpDefinedness> warps;
        DefinednessRows shared;
    };

    struct BufferDefinedness
    {
        const WatchedBuffer *buffer = nullptr;
        std::optional<DefinednessRows> rows; ///< From its first access on.
    };

    struct Plan
    {
        explicit Plan(const sim::Kernel &kernel)
            : steps(kernel.ops.size())
            , pureBranches(kernel)
        {}

        std::vector<std::unique_ptr<ShadowInstruction>> steps; ///< By pc, once run.
        PureBranches pureBranches;
    };

    WarpDefinedness &warpOf(const Context &context);
    const ShadowInstruction &stepAt(const Context &context, const Op &op);
    void watchIfNeeded(const Context &context);
    RegisterDefinedness registersAt(const Context &context, const Op &op);
    DefinednessRows *memoryOf(const Context &context, const MemoryAccess &access);
    UndefinedOrigin firstReading(const Context &context, const Op &op, const MemoryAccess &access,
                                 unsigned lane, unsigned part);
    void load(const Context &context, const Op &op, const MemoryAccess &access,
              const DefinednessRows &memory);
    void store(const Context &context, const Op &op, const MemoryAccess &access, DefinednessRows &memory);
    void poison(const Context &context, const Op &op, const MemoryAccess &access);
    void storeResult(const Context &context, const Op &op, const MemoryAccess &access);
    void update(const Context &context, const Op &op, const MemoryAccess &access, DefinednessRows &memory);

    UndefinedSources m_sources;
    Padding m_padding;
    PoisonedLanes m_poisonedLanes;
    std::map<const sim::Kernel *, Plan> m_plans;
    Plan *m_plan = nullptr;
    const sim::Kernel *m_kernel = nullptr;
    PerBlock<BlockDefinedness> m_blocks;
    std::unordered_map<std::uint64_t, DefinednessRows> m_heap; ///< By the chunk's address.
    std::map<std::uint64_t, BufferDefinedness> m_buffers;      ///< By address, those that began unset.
    std::unordered_set<std::uint64_t> m_olderChunks;           ///< From before the first launch that it saw.
};

} // namespace warpglass::analysis
