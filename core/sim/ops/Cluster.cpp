// Thread block clusters: their barrier, and addresses in each other's shared memory.

#include "core/sim/run/Cluster.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"

namespace warpglass::sim {
namespace {

/// Threads that have finished count as having arrived.
void endPhaseIfComplete(std::span<Block> cluster)
{
    const auto hasArrived = [](const Warp &warp) { return (warp.live & ~warp.clusterBarrier.arrived) == 0; };
    if (!std::ranges::all_of(
            cluster, [&](const Block &block) { return std::ranges::all_of(block.warps, hasArrived); })) {
        return;
    }
    for (Block &block : cluster) {
        ++block.clusterPhase;
        for (Warp &warp : block.warps) {
            warp.clusterBarrier.released = std::exchange(warp.clusterBarrier.arrived, 0);
        }
    }
}

const Op *arrive(Context &context, const Op &op)
{
    ClusterBarrierLanes &lanes = context.warp->clusterBarrier;
    if (const LaneMask early = context.active & (lanes.arrived | lanes.released)) {
        failLaunch(context, op, early,
                   {FindingKind::Barrier,
                    "arrived at its cluster's barrier a second time, without a wait between."});
        return &op;
    }
    announce(context, op, {SyncEvent::Kind::ClusterArrival, context.active, context.block->clusterPhase});
    lanes.arrived |= context.active;
    context.block->noteWrite(true);
    return &op + 1;
}

/// It polls, since only that lets other blocks run.
const Op *wait(Context &context, const Op &op)
{
    ClusterBarrierLanes &lanes = context.warp->clusterBarrier;
    if ((context.active & ~lanes.released) != 0) {
        endPhaseIfComplete(clusterOf(context));
    }
    if ((context.active & ~lanes.released) != 0) {
        poll(context, 1);
        spend(context, 1);
        return &op;
    }
    announce(context, op,
             {SyncEvent::Kind::ClusterDeparture, context.active, context.block->clusterPhase - 1});
    lanes.released &= ~context.active;

    context.block->noteWrite(true);
    return &op + 1;
}

const Op *mapAddress(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        context.row(op.operands[0])[lane] =
            mapToRank(context, context.row(op.operands[1])[lane], context.row(op.operands[2])[lane]);
    }
    return &op + 1;
}

const Op *readRank(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        const Block *owner = resolveInCluster(context, context.row(op.operands[1])[lane]).block;
        context.row(op.operands[0])[lane] = owner != nullptr ? owner->clusterRank : 0;
    }
    return &op + 1;
}

bool decodeClusterBarrier(Decoder &decoder)
{
    takeOrdering(decoder);
    decoder.take("aligned");
    const auto action = decoder.takeOneOf({"arrive", "wait"});
    return action && decoder.emit({action == 0 ? arrive : wait});
}

/// A shared address is in its low word, also if it is generic.
bool decodeAddressing(Decoder &decoder)
{
    decoder.takeSpace();
    const auto type = decoder.takeType();
    if (type != DataType::U32 && type != DataType::U64) {
        return false;
    }
    const Slot address = decoder.source(1, *type);
    if (decoder.opcode() == "getctarank") {
        return decoder.emit(readRank, {decoder.destination(0, DataType::U32), address});
    }
    decoder.routine().builder.kernel.mapsCluster = true;
    const Slot rank = decoder.source(2, DataType::U32);
    const Slot mapped = decoder.destination(0, *type);
    decoder.emit(mapAddress, {mapped, address, rank});
    return type == DataType::U32 || decoder.emitRowCopy(rowAfter(mapped), rowAfter(address));
}

} // namespace

bool decodeCluster(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "barrier") {
        return decoder.take("cluster") && decodeClusterBarrier(decoder);
    }
    return (opcode == "mapa" || opcode == "getctarank") && decodeAddressing(decoder);
}

} // namespace warpglass::sim
