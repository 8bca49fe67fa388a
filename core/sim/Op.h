#pragma once

#include "core/sim/Lanes.h"

#include <cstddef>
#include <type_traits>

namespace warpglass::sim {

struct ObserverList;
struct Block;
struct Context;
struct HostExtent;
struct Kernel;
struct Op;
struct SharedRange;
struct Warp;
class LaunchState;
class PendingSums;

/// Carries out an op for the active lanes, and returns the op that they run next.
using Handler = const Op *(*)(Context &context, const Op &op);

/// An instruction, or a part of one, ready to run. Its handler gives the fields their meaning.
struct alignas(64) Op
{
    using Slots = std::array<Slot, 10>;

    Handler run = nullptr;
    Slots operands{};
    std::uint32_t mode = 0;  ///< Modifiers that are looked at while running.
    std::uint32_t table = 0; ///< An index into one of the Kernel's tables.
    std::int64_t offset = 0; ///< An address's displacement, or a jump's distance in ops.
};

/// Why the running warp gives up its turn.
enum class YieldReason : std::uint8_t { None, Step, Barrier, SliceSpent, LaunchEnded };

/// Whether any observer wants to hear of an instruction in every warp. They are asked when it first runs.
enum class Interest : std::uint8_t { None, Unknown, Some };

/// What a handler works on. It is a view: all that lasts is in the Block and the LaunchState.
struct Context
{
    std::byte *registers = nullptr;
    const Op *limit = nullptr; ///< The active lanes run on for as long as they are before this op.
    LaneMask active = 0;       ///< Never empty when a handler is called.
    std::int32_t slice = 0;    ///< What is left of Block::slice.
    YieldReason pause = YieldReason::None;

    const Op *code = nullptr;
    const Op *codeEnd = nullptr;
    Warp *warp = nullptr;
    Block *block = nullptr;
    LaunchState *launch = nullptr;
    const Kernel *kernel = nullptr;
    const ObserverList *observerList = nullptr;
    Interest *interests = nullptr; ///< By pc, in literal code.

    // The tables that every access needs, close at hand.
    const HostExtent *allocations = nullptr;
    std::uint32_t allocationCount = 0;
    const SharedRange *sharedRanges = nullptr;
    std::uint32_t sharedRangeCount = 0;
    std::byte *shared = nullptr;
    PendingSums *sums = nullptr; ///< Null unless additions may be put off.
    bool isAlone = false;        ///< The launch has no other host thread.
    bool announcesSync = false;
    bool announcesDivergence = false;

    std::uint32_t pcOf(const Op &op) const { return static_cast<std::uint32_t>(&op - code); }

    Row &row(Slot slot) const
    {
        return *reinterpret_cast<Row *>(registers + static_cast<std::uint32_t>(slot));
    }
    LaneMask &predicate(Slot slot) const
    {
        return *reinterpret_cast<LaneMask *>(registers - sizeof(LaneMask)
                                             - static_cast<std::uint32_t>(slot) / warpSize);
    }

    /// Changes only the active lanes' bits.
    void setPredicate(Slot slot, LaneMask value) const
    {
        LaneMask &bits = predicate(slot);
        bits = (bits & ~active) | (value & active);
    }

    /// One lane's value. T is bool for a predicate, or a number.
    template <class T>
    T get(Slot slot, unsigned lane) const
    {
        if constexpr (std::is_same_v<T, bool>) {
            return (predicate(slot) & laneBit(lane)) != 0;
        } else if constexpr (sizeof(T) == 8) {
            return std::bit_cast<T>(row(slot)[lane] | std::uint64_t{row(rowAfter(slot))[lane]} << 32);
        } else if constexpr (sizeof(T) == 4) {
            return std::bit_cast<T>(row(slot)[lane]);
        } else {
            return static_cast<T>(row(slot)[lane]);
        }
    }

    /// A narrow integer fills its word, extended as its type says.
    template <class T>
    void set(Slot slot, unsigned lane, T value) const
    {
        if constexpr (std::is_same_v<T, bool>) {
            predicate(slot) = (predicate(slot) & ~laneBit(lane)) | (value ? laneBit(lane) : 0);
        } else if constexpr (sizeof(T) == 8) {
            const auto bits = std::bit_cast<std::uint64_t>(value);
            row(slot)[lane] = static_cast<std::uint32_t>(bits);
            row(rowAfter(slot))[lane] = static_cast<std::uint32_t>(bits >> 32);
        } else if constexpr (sizeof(T) == 4) {
            row(slot)[lane] = std::bit_cast<std::uint32_t>(value);
        } else {
            row(slot)[lane] = static_cast<std::uint32_t>(std::int64_t{value});
        }
    }
};

/// A handler may end with `return proceed(context, next)` instead of `return next`, which saves the way back
/// to the scheduler's loop where the compiler makes a jump of the call. Where it does not, the host's stack
/// grows until a slice is spent or a `breathe` op is met.
[[gnu::always_inline]] inline const Op *proceed([[maybe_unused]] Context &context, const Op *next)
{
#if defined(__OPTIMIZE__) && !defined(WARPGLASS_SANITIZED)
    if (next < context.limit) [[likely]] {
        return next->run(context, *next);
    }
#endif
    return next;
}

} // namespace warpglass::sim
