#include "core/estimate/BlockFilter.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpglass::estimate {
namespace {

constexpr std::uint64_t blocksOfRun = 8;
constexpr double fewestBlocksShown = 256;
constexpr double instructionsWorthPricing = 16e6;

} // namespace

void BlockFilter::launchStarted(const sim::LaunchState &launch)
{
    m_blocks = launch.call().shape.grid.volume();
    m_started = 0;
    m_share = 1;
    m_estimator.launchStarted(launch);
}

void BlockFilter::blockStarted(const sim::Block &block)
{
    if (m_started == blocksOfRun) {
        const double ofBlock = static_cast<double>(m_estimator.instructionCount() + 1) / blocksOfRun;
        m_share =
            std::max(instructionsWorthPricing / ofBlock, fewestBlocksShown) / static_cast<double>(m_blocks);
    }
    // Multiples of the golden ratio fall evenly between 0 and 1, and in step with no grid.
    const std::uint64_t run = m_started++ / blocksOfRun;
    const bool isShown = std::fmod(static_cast<double>(run) * std::numbers::phi, 1) < m_share;
    m_choices.take(block) = {isShown};
    if (isShown) {
        m_estimator.blockStarted(block);
    }
}

void BlockFilter::blockFinished(const sim::Block &block)
{
    if (m_choices[block].isShown) {
        m_estimator.blockFinished(block);
    }
}

void BlockFilter::entering(const sim::Context &context, const sim::Op &op, unsigned instructions)
{
    if (m_choices[*context.block].isShown) {
        m_estimator.entering(context, op, instructions);
    }
}

void BlockFilter::accessing(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access)
{
    if (m_choices[*context.block].isShown) {
        m_estimator.accessing(context, op, access);
    }
}

void BlockFilter::synchronising(const sim::Context &context, const sim::Op &op, const sim::SyncEvent &event)
{
    if (m_choices[*context.block].isShown) {
        m_estimator.synchronising(context, op, event);
    }
}

} // namespace warpglass::estimate
