#include "core/estimate/BlockSample.h"

#include "core/base/Multiples.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace warpglass::estimate {
namespace {

/// Steps of the golden ratio spread out evenly, however few are taken. This one also reaches each place once.
std::uint64_t spreadingStep(std::uint64_t places)
{
    auto step = static_cast<std::uint64_t>(static_cast<double>(places) / std::numbers::phi);
    while (std::gcd(step, places) != 1) {
        ++step;
    }
    return step;
}

} // namespace

Result<LaunchOutcome> launchSample(sim::LoadedModule &module, KernelCall call, SampleSize size,
                                   Estimator &estimator, const std::stop_token &halt,
                                   std::span<sim::Observer *const> guests)
{
    constexpr std::uint64_t fewestRuns = 128;
    constexpr std::uint64_t longestRun = 8;
    std::vector<sim::Observer *> observers(guests.begin(), guests.end());
    observers.push_back(&estimator);
    const sim::ObserverList observerList(observers);
    const auto kernel = module.kernel(call.symbol, observerList.subscriptions());
    WARPGLASS_TRY(kernel);

    const std::uint64_t blocks = std::max<std::uint64_t>(call.shape.grid.volume(), 1);
    const std::uint64_t length =
        call.cooperative ? blocks : std::clamp<std::uint64_t>(blocks / fewestRuns, 1, longestRun);
    const std::uint64_t runs = divideRoundingUp(blocks, length);
    const std::uint64_t step = (*kernel)->communicates ? 1 : spreadingStep(runs);
    std::uint64_t run = (*kernel)->communicates ? 0 : runs / 2;
    double milliseconds = 0;
    for (std::uint64_t done = 1;; ++done) {
        call.firstBlock = run * length;
        call.endBlock = call.firstBlock + length;
        auto outcome = module.launch(**kernel, call, halt, observerList);
        WARPGLASS_TRY(outcome);
        milliseconds += outcome->milliseconds;
        const bool isEnough =
            done * length >= size.blocks || estimator.instructionCount() >= size.instructions;
        if (done == runs || isEnough || outcome->end != LaunchEnd::Finished) {
            outcome->milliseconds = milliseconds;
            return outcome;
        }
        run = (run + step) % runs;
    }
}

} // namespace warpglass::estimate
