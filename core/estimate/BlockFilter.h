#pragma once

#include "core/estimate/Estimator.h"

namespace warpglass::estimate {

/// For a launch that runs whole. It shows the estimator all blocks, or, if the first few promise more
/// instructions than are worth pricing, short runs of blocks from all over the grid.
class BlockFilter : public sim::Observer
{
public:
    explicit BlockFilter(Estimator &estimator)
        : m_estimator(estimator)
    {}

    sim::Subscriptions subscriptions() const override { return m_estimator.subscriptions(); }

    bool watchesChildGrids() const override { return false; }
    void launchStarted(const sim::LaunchState &launch) override;
    void blockStarted(const sim::Block &block) override;
    void blockFinished(const sim::Block &block) override;
    void entering(const sim::Context &context, const sim::Op &op, unsigned instructions) override;
    void accessing(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access) override;
    void synchronising(const sim::Context &context, const sim::Op &op, const sim::SyncEvent &event) override;

private:
    struct BlockChoice
    {
        bool isShown = true;
    };

    Estimator &m_estimator;
    analysis::PerBlock<BlockChoice> m_choices;
    std::uint64_t m_blocks = 0;
    std::uint64_t m_started = 0;
    double m_share = 1;
};

} // namespace warpglass::estimate
