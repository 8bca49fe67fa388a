#include "core/sim/run/PendingCopies.h"

#include "core/sim/Observer.h"
#include "core/sim/run/Block.h"

#include <cstring>

namespace warpglass::sim {
namespace {

/// More than fit shared memory, so only a loop that never waits gets here.
constexpr std::size_t maxCopiesOfWarp = 1 << 16;

template <class Predicate>
void complete(const Context &context, Warp &warp, const Predicate &isAwaited)
{
    std::size_t kept = 0;
    for (const PendingCopy &copy : warp.copies) {
        if (!isAwaited(copy)) {
            warp.copies[kept++] = copy;
            continue;
        }
        for (Observer *observer : context.observerList->ofMemory) {
            observer->completingCopy(context, copy);
        }
        std::memcpy(context.shared + (copy.target & address::sharedOffsetMask), copy.data.data(), copy.bytes);
        context.block->noteWrite(true);
    }
    warp.copies.resize(kept);
}

bool isInActiveGroup(const Context &context, const PendingCopy &copy)
{
    return (context.active & laneBit(copy.lane)) != 0;
}

} // namespace

void startCopies(Context &context, const Op &op, const Access &source, const Access &target,
                 const LaneData &data)
{
    if (context.warp->copies.size() >= maxCopiesOfWarp) {
        complete(context, *context.warp, [](const PendingCopy &) { return true; });
    }
    LaneMask refused = 0;
    for (const unsigned lane : LanesOf(target.lanes)) {
        const std::uint64_t address = target.addresses[lane];
        if (sharedRegionOf(context, address).allows(address, target)) {
            context.warp->copies.push_back(
                {.data = data[lane],
                 .source = (source.lanes & laneBit(lane)) != 0 ? source.addresses[lane] : 0,
                 .target = static_cast<std::uint32_t>(address),
                 .bytes = target.bytes,
                 .lane = static_cast<std::uint8_t>(lane)});
        } else {
            refused |= laneBit(lane);
        }
    }
    refuseAccess(context, op, target, refused);
}

void commitCopies(const Context &context)
{
    for (PendingCopy &copy : context.warp->copies) {
        copy.commits += isInActiveGroup(context, copy) ? 1 : 0;
    }
}

void awaitCopies(const Context &context, std::uint32_t commits)
{
    complete(context, *context.warp, [&](const PendingCopy &copy) {
        return isInActiveGroup(context, copy) && copy.commits >= commits;
    });
}

void trackCopies(const Context &context, unsigned lane, std::uint32_t barrier)
{
    for (PendingCopy &copy : context.warp->copies) {
        if (copy.lane == lane && copy.barrier == 0) {
            copy.barrier = barrier;
        }
    }
}

void endCopyPhase(Block &block, std::uint32_t barrier)
{
    for (Warp &warp : block.warps) {
        for (PendingCopy &copy : warp.copies) {
            copy.isDue = copy.isDue || copy.barrier == barrier;
        }
    }
}

void awaitTrackedCopies(const Context &context, std::uint32_t barrier)
{
    for (Warp &warp : context.block->warps) {
        complete(context, warp,
                 [&](const PendingCopy &copy) { return copy.isDue && copy.barrier == barrier; });
    }
}

} // namespace warpglass::sim
