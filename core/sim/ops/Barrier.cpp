// Block barriers and memory fences.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"

#include <atomic>

namespace warpglass::sim {
namespace {

enum BarrierReduction : std::uint8_t { Count, All, Any };

const Op *readVotes(Context &context, const Op &op)
{
    const BarrierVotes votes = context.warp->votes;
    if (op.mode == Count) {
        fillLanes(context.row(op.operands[0]), votes.ayes, context.active);
    } else {
        const bool holds = op.mode == All ? votes.ayes == votes.voters : votes.ayes != 0;
        context.setPredicate(op.operands[0], holds ? allLanes : 0);
    }
    return &op + 1;
}

const Op *fence(Context &context, const Op &op)
{
    announce(context, op, {SyncEvent::Kind::Fence, context.active});
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot compile a fence. An exchange is one on x86, but not on Arm.
    thread_local std::atomic<int> cell;
    cell.exchange(0);
#else
    std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
    return &op + 1;
}

const Op *fenceProxy(Context &context, const Op &op)
{
    announce(context, op, {SyncEvent::Kind::ProxyFence, context.active});
    return &op + 1;
}

/// All ways to memory are one here, so only a check has a use for these.
bool decodeProxyFence(Decoder &decoder)
{
    const bool coversShared = decoder.takeSpace() != StateSpace::Global;
    const auto proxy = decoder.takeOneOf({"async", "async::generic", "alias", "tensormap::generic"});
    if (!proxy) {
        return false;
    }
    decoder.takeEverything();
    return proxy > 1 || !coversShared || decoder.emit({fenceProxy});
}

bool decodeBlockBarrier(Decoder &decoder)
{
    decoder.take("cta");
    decoder.take("aligned");
    Op arrival{.run = arriveAtBarrier};
    const bool votes = decoder.take("red");
    const std::size_t first = votes ? 1 : 0;
    if (!votes && !decoder.take("sync")) {
        if (!decoder.take("arrive")) {
            return false;
        }
        arrival.mode = ArrivesOnly;
    }
    arrival.operands[BarrierNumber] = decoder.source(first, DataType::U32);
    if (decoder.operandCount() > 2 * first + 1) {
        arrival.operands[BarrierThreads] = decoder.source(first + 1, DataType::U32);
    }
    if (!votes) {
        const bool isPlain = arrival.mode == 0 && arrival.operands == Op::Slots{};
        return isPlain ? decoder.emit({syncThreads}) : decoder.emit(arrival);
    }
    const auto reduction = decoder.takeOneOf({"popc", "and", "or"});
    const DataType type = reduction == Count ? DataType::U32 : DataType::Pred;
    arrival.mode = Votes;
    arrival.operands[BarrierVote] = decoder.source(decoder.operandCount() - 1, DataType::Pred);
    return reduction && decoder.takeType() == type && decoder.emit(arrival)
           && decoder.emit(readVotes, {decoder.destination(0, type)}, *reduction);
}

} // namespace

bool decodeBarrier(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "fence" || opcode == "membar") {
        if (decoder.take("proxy")) {
            return decodeProxyFence(decoder);
        }
        decoder.takeAllStartingWith("sync_restrict");
        takeOrdering(decoder);
        decoder.takeOneOf({"sc", "gl", "mbarrier_init"});
        decoder.routine().builder.kernel.communicates = true;
        return decoder.emit({fence});
    }
    return (opcode == "bar" || opcode == "barrier") && !decoder.take("warp") && !decoder.take("cluster")
           && decodeBlockBarrier(decoder);
}

} // namespace warpglass::sim
