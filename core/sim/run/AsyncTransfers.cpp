#include "core/sim/run/AsyncTransfers.h"

#include "core/model/TensorMap.h"
#include "core/sim/Observer.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"
#include "core/sim/run/Mbarrier.h"

#include <cstring>

namespace warpglass::sim {
namespace {

/// Cuts spans into aligned pieces of up to 16 bytes, deals those out to the lanes of `access`, and calls
/// `visit(access, data)` whenever all have one. `bytes` may be empty.
template <class Visit>
void forEachRound(Access access, std::span<const AsyncSpan> spans, std::span<const std::byte> bytes,
                  const Visit &visit)
{
    const LaneMask lanes = std::exchange(access.lanes, 0);
    LaneData data{};
    const auto flush = [&] {
        if (access.lanes != 0) {
            visit(access, data);
            access.lanes = 0;
            access.continues = true;
        }
    };
    for (AsyncSpan span : spans) {
        while (span.bytes != 0) {
            const std::uint32_t piece =
                std::min(std::bit_floor(span.bytes), 1U << std::countr_zero(span.address | bulkChunkBytes));
            if (piece != access.bytes || access.lanes == lanes) {
                flush();
            }
            const unsigned lane = firstLane(lanes & ~access.lanes);
            access.bytes = piece;
            access.elementBytes = std::min(piece, 4U);
            access.lanes |= laneBit(lane);
            access.addresses[lane] = span.address;
            if (!bytes.empty()) {
                std::memcpy(data[lane].data(), bytes.data(), piece);
                bytes = bytes.subspan(piece);
            }
            span = {span.address + piece, span.bytes - piece};
        }
    }
    flush();
}

Access accessOfOperation(const AsyncOperation &operation, AccessForm form, LaneMask lanes)
{
    return {form, lanes, false, &operation};
}

std::byte *hostAddressOf(const Context &context, std::uint64_t address)
{
    const Region region = regionOf(context, address);
    return region.data + (address - region.start);
}

void deliverLoad(Block &block, const AsyncOperation &load)
{
    const std::byte *next = load.data.data();
    for (const AsyncSpan &target : load.targets) {
        auto *memory = reinterpret_cast<std::byte *>(block.shared.data());
        std::memcpy(memory + (target.address & address::sharedOffsetMask), next, target.bytes);
        next += target.bytes;
    }
    block.noteWrite(true);
}

bool isOfActiveLanes(const Context &context, const AsyncOperation &operation, AsyncOperation::Kind kind)
{
    return operation.kind == kind && operation.thread.warp() == context.warp->index
           && (context.active & laneBit(operation.thread.lane())) != 0;
}

void completeReads(const Context &context, AsyncOperation &operation)
{
    if (!context.observerList->ofMemory.empty()) {
        const LaneMask lanes = operation.kind == AsyncOperation::Kind::Product
                                   ? context.active
                                   : laneBit(operation.thread.lane());
        forEachRound(accessOfOperation(operation, {}, lanes), operation.reads.spans, {},
                     [&](const Access &access, const LaneData &) { announceCompletion(context, access); });
    }
    operation.reads = {};
}

} // namespace

AsyncStart::AsyncStart(Context &context, const Op &op, AsyncOperation::Kind kind, LaneMask lanes)
    : m_context(context)
    , m_op(op)
    , m_lanes(lanes)
    , m_operation{kind, lineAt(context, op, firstLane(lanes)), threadOf(context, firstLane(lanes))}
{}

bool AsyncStart::allows(std::span<const AsyncSpan> spans, AccessKind kind)
{
    for (const AsyncSpan &span : spans) {
        const Region region = regionOf(m_context, span.address);
        const auto alignment =
            static_cast<std::uint8_t>(std::min(std::bit_floor(span.bytes), bulkChunkBytes));
        Access access = accessOfOperation(
            m_operation, {kind, Ordering::Plain, alignment, std::min<std::uint8_t>(alignment, 4)}, m_lanes);
        if (!region.allows(span.address, access)) {
            access.addresses.fill(span.address);
        } else if (span.end() > region.start + region.bytes) {
            access.addresses.fill((region.start + region.bytes) / alignment * alignment);
        } else if (region.data != nullptr) {
            continue;
        } else {
            failLanes(m_context, m_op, m_lanes, {.action = "gave a local variable to an asynchronous copy."});
            return false;
        }
        refuseAccess(m_context, m_op, access, m_lanes);
        return false;
    }
    return true;
}

AsyncFootprint AsyncStart::footprintOf(std::span<const AsyncSpan> spans) const
{
    std::vector<AsyncSpan> own(spans.begin(), spans.end());
    std::uint32_t rank = 0;
    for (AsyncSpan &span : own) {
        if (address::kindOf(span.address) == address::Kind::Shared) {
            const ClusterAddress place = resolveInCluster(m_context, span.address);
            span.address = address::genericOfShared(place.local);
            rank = place.block->clusterRank;
        }
    }
    return {std::move(own), rank};
}

bool AsyncStart::begin(std::span<const AsyncSpan> sources, std::span<const AsyncSpan> targets,
                       Reducer reducer)
{
    if (!allows(sources, AccessKind::Read) || !allows(targets, AccessKind::Write)) {
        return false;
    }
    m_sources = sources;
    m_targets = targets;
    m_reducer = reducer;
    m_operation.isReduction = reducer.combine != nullptr;
    if (!m_context.observerList->ofMemory.empty()) {
        m_operation.reads = footprintOf(sources);
        m_operation.writes = footprintOf(targets);
    }
    for (Observer *observer : m_context.observerList->ofMemory) {
        observer->startingAsync(m_context, m_op, m_operation);
    }
    m_context.slice -= static_cast<std::int32_t>(sources.size() + targets.size());
    return true;
}

std::vector<std::byte> AsyncStart::read()
{
    if (!m_context.observerList->ofMemory.empty()) {
        forEachRound(
            accessOfOperation(m_operation, {}, m_lanes), m_sources, {},
            [this](const Access &access, const LaneData &data) { announce(m_context, m_op, access, &data); });
    }
    std::vector<std::byte> bytes;
    for (const AsyncSpan &source : m_sources) {
        const std::byte *memory = hostAddressOf(m_context, source.address);
        bytes.insert(bytes.end(), memory, memory + source.bytes);
    }
    return bytes;
}

void AsyncStart::announceWrites(std::span<const std::byte> data) const
{
    if (m_context.observerList->ofMemory.empty()) {
        return;
    }
    const AccessForm form = m_operation.isReduction ? AccessForm{AccessKind::Atomic, Ordering::Relaxed}
                                                    : AccessForm{AccessKind::Write};
    forEachRound(
        accessOfOperation(m_operation, form, m_lanes), m_targets, data,
        [this](const Access &access, const LaneData &pieces) { announce(m_context, m_op, access, &pieces); });
}

void AsyncStart::writeNow(std::span<const std::byte> data) const
{
    for (const AsyncSpan &target : m_targets) {
        std::byte *memory = hostAddressOf(m_context, target.address);
        if (!m_operation.isReduction) {
            std::memcpy(memory, data.data(), target.bytes);
        }
        for (std::uint32_t at = 0; m_operation.isReduction && at < target.bytes; at += m_reducer.bytes) {
            m_reducer.combine(memory + at, &data[at], m_reducer.keepsSubnormals);
        }
        data = data.subspan(target.bytes);
    }
    m_context.block->noteWrite(false);
}

/// Only code that never waits comes to the limit.
void AsyncStart::keepIn(Block &block)
{
    std::vector<AsyncOperation> &pending = block.asyncOperations;
    if (pending.size() == limits::asyncOperationsPerBlock) {
        deliverLoad(block, pending.front());
        pending.erase(pending.begin());
    }
    pending.push_back(std::move(m_operation));
}

void AsyncStart::finishLoad(std::vector<std::byte> data, std::uint64_t barrier)
{
    const unsigned lane = firstLane(m_lanes);
    constexpr std::uint8_t barrierBytes = sizeof(MbarrierState);
    Access signal{{AccessKind::Atomic, Ordering::Release, barrierBytes, barrierBytes}, m_lanes};
    signal.addresses[lane] = barrier;
    const ClusterAddress place = findMbarrier(m_context, m_op, signal, lane, true);
    if (place.block == nullptr) {
        return;
    }
    if (!m_targets.empty() && resolveInCluster(m_context, m_targets.front().address).block != place.block) {
        failLanes(m_context, m_op, m_lanes,
                  {FindingKind::Barrier, "copied to one block's shared memory, with the barrier of another.",
                   "Map the target and the barrier to the same rank."});
        return;
    }
    announceWrites(data);
    const auto bytes = static_cast<std::uint32_t>(data.size());
    if (m_operation.isReduction) {
        writeNow(data);
    } else {
        m_operation.targets.assign(m_targets.begin(), m_targets.end());
        m_operation.data = std::move(data);
    }
    m_operation.barrier = place.local;
    keepIn(*place.block);
    announce(m_context, m_op, signal, nullptr);
    changeMbarrier(m_context, m_op, lane, place, MbarrierAction::CompleteBytes, bytes);
}

void AsyncStart::finishStore(std::span<const std::byte> data)
{
    announceWrites(data);
    writeNow(data);
    if (!m_context.observerList->ofMemory.empty()) {
        keepIn(*m_context.block);
    }
}

void AsyncStart::finishProduct()
{
    m_operation.serial = ++m_context.warp->products.issued;
    if (!m_context.observerList->ofMemory.empty()) {
        keepIn(*m_context.block);
    }
}

void awaitLoads(const Context &context, std::uint32_t barrier)
{
    std::erase_if(context.block->asyncOperations, [&](const AsyncOperation &operation) {
        const bool isAwaited = operation.isDue && operation.barrier == barrier;
        if (isAwaited) {
            deliverLoad(*context.block, operation);
        }
        return isAwaited;
    });
}

void commitGroup(const Context &context, AsyncOperation::Kind kind)
{
    for (AsyncOperation &operation : context.block->asyncOperations) {
        operation.commits += isOfActiveLanes(context, operation, kind) ? 1 : 0;
    }
}

void awaitGroups(const Context &context, AsyncOperation::Kind kind, std::uint32_t pendingGroups,
                 Completion completion)
{
    const auto isAwaited = [&](const AsyncOperation &operation) {
        return isOfActiveLanes(context, operation, kind) && operation.commits > pendingGroups;
    };
    for (AsyncOperation &operation : context.block->asyncOperations) {
        if (isAwaited(operation)) {
            completeReads(context, operation);
        }
    }
    if (completion == Completion::Whole) {
        std::erase_if(context.block->asyncOperations, isAwaited);
    }
}

} // namespace warpglass::sim
