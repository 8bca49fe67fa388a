#pragma once

#include "core/analysis/profile/AccessCost.h"
#include "core/analysis/profile/Advice.h"

namespace warpglass::analysis {

/// Counts what each launch does in all its rounds, op by op, and sums that up by line at the end. The kernels
/// must outlive it.
class Profiler : public sim::Observer
{
public:
    sim::Subscriptions subscriptions() const override
    {
        return {.memory = true, .basicBlocks = true, .divergence = true};
    }

    void launchStarted(const sim::LaunchState &launch) override;
    void entering(const Context &context, const Op &op, unsigned instructions) override;
    void diverging(const Context &context, const Op &op, LaneMask taken) override;
    void accessing(const Context &context, const Op &op, const MemoryAccess &access) override;

    /// Of a launch that has begun, by LaunchId::index.
    Profile profile(std::uint32_t launch) const;
    std::vector<Finding> advice(std::uint32_t launch) const;

private:
    /// An op's accesses. One with generic addresses may reach several memories.
    struct Accesses
    {
        AccessCostCache memo;
        std::array<LineTraffic, 4> traffic; ///< By whether it is shared, and whether it writes.
        std::array<std::uint64_t, 4> bytes{};
        std::uint64_t localRequests = 0;
    };

    struct Tally
    {
        std::uint64_t entries = 0;
        std::uint64_t idleLanes = 0;
        std::uint64_t divergences = 0;
        std::unique_ptr<Accesses> accesses;
    };

    struct KernelTallies
    {
        std::uint32_t firstGrid = 0; ///< The first that ran it, as LaunchId::child counts them.
        std::vector<Tally> byPc;
    };

    /// For the launch's kernel and for those that it launches.
    using LaunchTallies = std::map<const sim::Kernel *, KernelTallies>;

    static void countOps(const sim::Kernel &kernel, const std::vector<Tally> &tallies,
                         std::map<SourceLocation, Counts> &lines);

    static void countAccesses(const Accesses &accesses, Counts &counts);

    /// For each line that has accessed memory or diverged, the first grid of a kernel in which it has.
    std::map<SourceLocation, std::uint32_t> firstGrids(std::uint32_t launch) const;

    std::vector<LaunchTallies> m_launches;
    Tally *m_tallies = nullptr;
};

} // namespace warpglass::analysis
