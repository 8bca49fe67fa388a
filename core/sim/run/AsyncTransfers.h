#pragma once

#include "core/sim/memory/Access.h"
#include "core/sim/run/Block.h"

/// Starts and completes a block's AsyncOperations. A source is read as the operation starts. What goes to
/// shared memory arrives as late as a GPU may let it, at its wait, and what goes to global memory arrives at
/// once.
namespace warpglass::sim {

/// Combines one element with that in memory, atomically.
struct Reducer
{
    void (*combine)(std::byte *target, const std::byte *operand, bool keepsSubnormals) = nullptr;
    std::uint8_t bytes = 0;
    bool keepsSubnormals = false;
};

/// One operation, from its first access until it is among those that are pending.
class AsyncStart
{
public:
    /// `lanes` are the one thread that starts a copy, or the warp of a product.
    AsyncStart(Context &context, const Op &op, AsyncOperation::Kind kind, LaneMask lanes);

    /// False if the lanes may not make these accesses. They have then been reported, and nothing else is to
    /// be called. Each list of spans is in one block's shared memory, or in global memory.
    bool begin(std::span<const AsyncSpan> sources, std::span<const AsyncSpan> targets, Reducer reducer = {});

    /// The sources' bytes, one after the other.
    std::vector<std::byte> read();

    /// These end it. `data` has the targets' bytes, one after the other.
    void finishLoad(std::vector<std::byte> data, std::uint64_t barrier);
    void finishStore(std::span<const std::byte> data);
    void finishProduct();

private:
    bool allows(std::span<const AsyncSpan> spans, AccessKind kind);
    AsyncFootprint footprintOf(std::span<const AsyncSpan> spans) const;
    void announceWrites(std::span<const std::byte> data) const;
    void writeNow(std::span<const std::byte> data) const;
    void keepIn(Block &block);

    Context &m_context;
    const Op &m_op;
    LaneMask m_lanes;
    AsyncOperation m_operation;
    std::span<const AsyncSpan> m_sources;
    std::span<const AsyncSpan> m_targets;
    Reducer m_reducer;
};

/// Completes the running block's loads of an mbarrier's past phases.
void awaitLoads(const Context &context, std::uint32_t barrier);

/// Closes a group of the active lanes' stores or products.
void commitGroup(const Context &context, AsyncOperation::Kind kind);

enum class Completion : std::uint8_t { OfReads, Whole };

/// Completes the active lanes' stores or products, but for those of the latest `pendingGroups` groups.
void awaitGroups(const Context &context, AsyncOperation::Kind kind, std::uint32_t pendingGroups,
                 Completion completion);

} // namespace warpglass::sim
