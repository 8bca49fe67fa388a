#pragma once

#include "core/estimate/BlockClock.h"

namespace warpglass::estimate {

/// Estimates launches that follow one another on a GPU, whose L2 is empty before the first. The profile and
/// the kernels must outlive it.
class Estimator : public sim::Observer
{
public:
    explicit Estimator(const GpuProfile &profile)
        : m_costs(profile.calibration)
        , m_memory(m_costs)
    {}

    sim::Subscriptions subscriptions() const override
    {
        return {.memory = true, .synchronisation = true, .basicBlocks = true};
    }

    bool watchesChildGrids() const override { return false; }
    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    void blockFinished(const sim::Block &block) override;
    void entering(const sim::Context &context, const sim::Op &op, unsigned instructions) override;
    void accessing(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access) override;
    void synchronising(const sim::Context &context, const sim::Op &op, const sim::SyncEvent &event) override;

    /// Of warps, since the last conclude().
    std::uint64_t instructionCount() const { return m_instructionCount; }

    /// For the launch that it has watched since the last call, whole or in several parts. The blocks that
    /// finished stand for all. Empty if none did.
    std::optional<Estimate> conclude();

private:
    std::uint32_t indexOf(const sim::Context &context, const sim::Op &op) const;
    void advance(const sim::Context &context, std::optional<std::uint32_t> next);
    void price(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access);
    std::vector<LineTime> linesOf(const BottleneckTimes &parts);
    void setRange(Estimate &estimate) const;

    const Calibration &m_costs;
    MemoryModel m_memory;
    std::map<const sim::Kernel *, MachineCode> m_codes;
    bool m_isFirstLaunch = true;

    // Of the present launch.
    std::optional<LaunchPlan> m_plan;
    const sim::Kernel *m_kernel = nullptr;
    const MachineCode *m_code = nullptr;
    std::vector<InstructionTally> m_tallies;
    std::vector<std::uint64_t> m_segmentRuns;
    analysis::PerBlock<BlockClock> m_clocks;
    ByScenario<BlockTotals> m_totals;
    std::uint64_t m_instructionCount = 0;
    bool m_mayHaveWaited = false;
    std::uint64_t m_bulkBytes = 0;
};

} // namespace warpglass::estimate
