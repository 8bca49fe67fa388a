#include "core/sim/memory/MemoryAccess.h"

#include "core/sim/memory/RegionWindow.h"
#include "core/sim/run/LaunchState.h"

namespace warpglass::sim {
namespace {

std::uint8_t runLengthOf(const MemoryAccess &memoryAccess)
{
    const unsigned first = firstLane(memoryAccess.lanes);
    for (unsigned lane = first; lane <= lastLane(memoryAccess.lanes); ++lane) {
        if (memoryAccess.steps[lane] != (lane - first) * memoryAccess.bytes) {
            return 0;
        }
    }
    return lastLane(memoryAccess.lanes) - first + 1;
}

/// Takes into `memoryAccess` those of `lanes` that go with the first, which its region allows.
void gather(MemoryAccess &memoryAccess, const Access &access, LaneMask lanes)
{
    const std::uint64_t leader = access.addresses[firstLane(lanes)];
    memoryAccess.space = address::kindOf(leader);
    memoryAccess.first = leader - memoryAccess.region.start;
    memoryAccess.lanes = 0;
    memoryAccess.steps = {};
    for (const unsigned lane : LanesOf(lanes)) {
        const auto step = static_cast<std::int64_t>(access.addresses[lane] - leader);
        if (std::in_range<std::int32_t>(step) && memoryAccess.region.allows(access.addresses[lane], access)) {
            memoryAccess.lanes |= laneBit(lane);
            memoryAccess.steps[lane] = static_cast<std::uint32_t>(step);
        }
    }
    memoryAccess.runLength = runLengthOf(memoryAccess);
}

template <class Tell>
void forEachPart(const Context &context, const Access &access, const LaneData *data, const Tell &tell)
{
    MemoryAccess memoryAccess;
    static_cast<AccessForm &>(memoryAccess) = access;
    memoryAccess.data = data;
    memoryAccess.continues = access.continues;
    memoryAccess.operation = access.operation;
    for (LaneMask rest = access.lanes; rest != 0;) {
        const std::uint64_t leader = access.addresses[firstLane(rest)];
        memoryAccess.region = regionOf(context, leader);
        if (!memoryAccess.region.allows(leader, access)) {
            rest &= ~laneBit(firstLane(rest));
            continue;
        }
        gather(memoryAccess, access, rest);
        memoryAccess.owner = nullptr;
        if (memoryAccess.isShared() && address::sharedVariableOf(leader) >= context.sharedRangeCount) {
            const ClusterAddress start = resolveInCluster(context, memoryAccess.region.start);
            memoryAccess.owner = start.block;
            memoryAccess.region.start = address::genericOfShared(start.local);
        }
        tell(memoryAccess);
        memoryAccess.continues = true;
        rest &= ~memoryAccess.lanes;
    }
}

} // namespace

void announce(const Context &context, const Op &op, const Access &access, const LaneData *data)
{
    if (!context.observerList->ofMemory.empty()) {
        forEachPart(context, access, data,
                    [&](const MemoryAccess &part) { context.observerList->tell(context, op, part); });
    }
}

void announceCompletion(const Context &context, const Access &access)
{
    forEachPart(context, access, nullptr, [&](const MemoryAccess &part) {
        for (Observer *observer : context.observerList->ofMemory) {
            observer->completingRead(context, part);
        }
    });
}

const Op *announceAccess(Context &context, const Op &op)
{
    announce(context, op, accessOf(context, op, context.active), nullptr);
    return &op + 1;
}

LaneData storedData(const Context &context, const Op &op, const MemoryAccess &memoryAccess)
{
    return memoryAccess.data ? *memoryAccess.data : dataToStore(context, op, memoryAccess.lanes);
}

} // namespace warpglass::sim
