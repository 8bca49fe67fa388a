#include "core/sim/run/Mbarrier.h"

#include "core/base/Bytes.h"
#include "core/base/Wording.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"
#include "core/sim/run/PendingCopies.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::sim {
namespace {

TransactionCount &transactionsOf(Block &block, std::uint32_t barrier)
{
    const auto known = std::ranges::find(block.transactions, barrier, &TransactionCount::barrier);
    return known != block.transactions.end() ? *known : block.transactions.emplace_back(barrier);
}

void forgetTransactions(Block &block, std::uint32_t barrier)
{
    std::erase_if(block.transactions,
                  [barrier](const TransactionCount &count) { return count.barrier == barrier; });
}

constexpr std::uint32_t largestCount = (1U << 20) - 1;

/// What is wrong with the action, or nothing.
std::optional<Fault> applyToMbarrier(MbarrierAction action, MbarrierState &state, std::uint32_t amount)
{
    switch (action) {
    case MbarrierAction::Initialise:
        if (amount == 0 || amount > largestCount) {
            return Fault{FindingKind::Barrier,
                         fmt::format("set up a barrier for {}.", countText(amount, "arrival")),
                         fmt::format("A barrier counts 1 to {}.", groupedText(largestCount))};
        }
        state = {amount & largestCount, amount & largestCount, 0, 1, 0};
        return {};
    case MbarrierAction::Invalidate:
        state = {};
        return {};
    case MbarrierAction::Arrive:
    case MbarrierAction::Drop:
        if (amount > state.pending) {
            return Fault{FindingKind::Barrier, "arrived at a barrier that expected no more arrivals.",
                         "Was it set up for the right number of threads?"};
        }
        state.expected -= action == MbarrierAction::Drop ? amount : 0;
        state.pending -= amount;
        break;
    default:
        state.bytes += action == MbarrierAction::ExpectBytes ? std::int64_t{amount} : -std::int64_t{amount};
    }
    if (state.pending == 0 && state.bytes == 0) {
        state.pending = state.expected;
        state.phase ^= 1;
    }
    return {};
}

void endMbarrierPhase(Block &block, std::uint32_t barrier)
{
    forgetTransactions(block, barrier);
    endCopyPhase(block, barrier);
    for (AsyncOperation &operation : block.asyncOperations) {
        operation.isDue = operation.isDue || operation.barrier == barrier;
    }
}

} // namespace

MbarrierState mbarrierAt(const Block &block, std::uint32_t address)
{
    const auto *memory = reinterpret_cast<const std::byte *>(block.shared.data());
    return valueAt<MbarrierState>(memory + (address & address::sharedOffsetMask));
}

ClusterAddress findMbarrier(Context &context, const Op &op, const Access &access, unsigned lane,
                            bool mustBeValid)
{
    const std::uint64_t address = access.addresses[lane];
    if (!regionOf(context, address).allows(address, access)) {
        refuseAccess(context, op, access, laneBit(lane));
        return {};
    }
    if (address::kindOf(address) != address::Kind::Shared) {
        failLanes(context, op, laneBit(lane),
                  {FindingKind::Barrier, "used an mbarrier that is not in shared memory."});
        return {};
    }
    const ClusterAddress barrier = resolveInCluster(context, address);
    if (mustBeValid && mbarrierAt(*barrier.block, barrier.local).isValid == 0) {
        failLanes(context, op, laneBit(lane),
                  {FindingKind::Barrier, "used a barrier that was not set up.",
                   barrier.block == context.block
                       ? "Does one thread call `init`, with a `__syncthreads()` after it?"
                       : "It is another block's. Does the whole cluster synchronise after `init`?"});
        return {};
    }
    return barrier;
}

MbarrierState changeMbarrier(Context &context, const Op &op, unsigned lane, ClusterAddress barrier,
                             MbarrierAction action, std::uint32_t amount)
{
    Block &owner = *barrier.block;
    const MbarrierState before = mbarrierAt(owner, barrier.local);
    MbarrierState state = before;
    if (const auto fault = applyToMbarrier(action, state, amount)) {
        failLanes(context, op, laneBit(lane), *fault);
    }
    if (action <= MbarrierAction::Invalidate) {
        forgetTransactions(owner, barrier.local);
    } else if (state.phase != before.phase) {
        endMbarrierPhase(owner, barrier.local);
    } else if (action == MbarrierAction::ExpectBytes) {
        transactionsOf(owner, barrier.local).expected += amount;
    } else if (action == MbarrierAction::CompleteBytes) {
        transactionsOf(owner, barrier.local).completed += amount;
    }
    auto *memory = reinterpret_cast<std::byte *>(owner.shared.data());
    std::memcpy(memory + (barrier.local & address::sharedOffsetMask), &state, sizeof state);
    context.block->noteWrite(true);
    return before;
}

} // namespace warpglass::sim
