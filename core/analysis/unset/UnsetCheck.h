#pragma once

#include "core/analysis/unset/Padding.h"
#include "core/analysis/unset/RegisterDoubts.h"

#include <unordered_map>

namespace warpglass::analysis {

/// Follows values that nothing has defined, bit by bit, from where they are read to where they are used.
/// Filled buffers and `__device__` variables are defined from the start. All else is not.
class UnsetCheck : public sim::Observer
{
public:
    /// The lanes of a read that get an undefined value, whatever memory holds.
    using SpoiltLanes = std::function<LaneMask(const Context &, const Touch &)>;

    /// With `spoiltLanes` the check is strict, so that no finding is proof that those values went nowhere.
    UnsetCheck(Findings &findings, std::span<const WatchedBuffer> buffers, SpoiltLanes spoiltLanes = {});

    sim::Subscriptions subscriptions() const override
    {
        return {.memory = true, .synchronisation = true, .instructions = true};
    }

    void launchStarted(const sim::Launch &launch) override;
    void blockStarted(const sim::Block &block) override;
    void freeing(std::uint64_t heapAddress) override;
    void beginningRoutine(const Context &context, const Op &op) override;
    void executing(const Context &context, const Op &op) override;
    void synchronising(const Context &context, const Op &op, const sim::SyncEvent &event) override;
    void accessing(const Context &context, const Op &op, const Touch &touch) override;

private:
    struct BlockDoubts
    {
        std::vector<WarpDoubts> warps;
        DoubtRows shared;
    };

    struct Plan
    {
        explicit Plan(const sim::Kernel &kernel)
            : steps(kernel.ops.size())
            , selections(kernel)
        {}

        std::vector<std::unique_ptr<Step>> steps; ///< By pc, once run.
        Selections selections;
    };

    WarpDoubts &warpOf(const Context &context);
    RegisterDoubts registersAt(const Context &context, const Op &op);
    DoubtRows *memoryOf(const Context &context, const Touch &touch);
    Provenance firstReading(const Context &context, const Op &op, const Touch &touch, unsigned lane,
                            unsigned part);
    void load(const Context &context, const Op &op, const Touch &touch, const DoubtRows &memory);
    void store(const Context &context, const Op &op, const Touch &touch, DoubtRows &memory);
    void spoil(const Context &context, const Op &op, const Touch &touch);
    void storeResult(const Context &context, const Op &op, const Touch &touch);
    void update(const Context &context, const Op &op, const Touch &touch, DoubtRows &memory);

    Sources m_sources;
    Padding m_padding;
    SpoiltLanes m_spoiltLanes;
    std::map<const sim::Kernel *, Plan> m_plans;
    Plan *m_plan = nullptr;
    const sim::Kernel *m_kernel = nullptr;
    Seats<BlockDoubts> m_blocks;
    std::unordered_map<std::uint64_t, DoubtRows> m_heap; ///< By the chunk's address.
    std::map<std::uint64_t, DoubtRows> m_buffers;        ///< By address, those that began unset.
};

} // namespace warpglass::analysis
