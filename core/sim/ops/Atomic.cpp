// Atomic updates: `atom`, and `red`, which returns nothing.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/ops/Updates.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

#include <functional>

namespace warpglass::sim {
namespace {

using namespace updates;

// Old is Slot::Zero if the kernel does not look at the old value.
enum AtomicSlot : std::uint8_t { Operand = FirstData, Replacement, Old };

void finishUpdate(Context &context, const Op &op, LaneMask refused, bool changed)
{
    if (op.operands[Old] != Slot::Zero) {
        poll(context, changed ? 256 : 2);
    }
    if (refused == 0) {
        return;
    }
    const Access access = accessOf(context, op, refused);
    if (address::kindOf(access.addresses[firstLane(refused)]) == address::Kind::Local) {
        failLanes(context, op, refused,
                  {.action = "used an atomic on a local variable.",
                   .hint = "Atomics work only in global and shared memory."});
    } else {
        refuseAccess(context, op, access, refused);
    }
}

/// Neighbouring lanes with one address take their turns within a single exchange on the host.
template <class T, T (*combine)(AtomicUpdate<T>)>
bool updateCell(const Context &context, const Op &op, std::byte *memory, LaneMask lanes, bool isShared)
{
    const std::atomic_ref<T> cell(*reinterpret_cast<T *>(memory));
    std::array<T, warpSize> olds;
    T first = cell.load();
    T value = 0;
    do {
        value = first;
        for (const unsigned lane : LanesOf(lanes)) {
            olds[lane] = value;
            value = combine({value, context.get<T>(op.operands[Operand], lane),
                             context.get<T>(op.operands[Replacement], lane), isShared});
        }
    } while (value != first && !cell.compare_exchange_weak(first, value));
    for (const unsigned lane : LanesOf(op.operands[Old] != Slot::Zero ? lanes : 0)) {
        context.set(op.operands[Old], lane, olds[lane]);
    }
    return value != first;
}

using CellUpdater = bool (*)(const Context &, const Op &, std::byte *, LaneMask, bool);

void updateLanes(Context &context, const Op &op, LaneMask lanes, bool changed, CellUpdater updater)
{
    const Access access = accessOf(context, op, lanes);
    Region region;
    LaneMask refused = 0;
    while (lanes != 0) {
        const std::uint64_t address = access.addresses[firstLane(lanes)];
        LaneMask run = 0;
        for (; lanes != 0 && access.addresses[firstLane(lanes)] == address; lanes &= lanes - 1) {
            run |= laneBit(firstLane(lanes));
        }
        if (address - region.start >= region.bytes) {
            region = regionOf(context, address);
        }
        if (region.data && region.allows(address, access)) {
            const bool isShared = address::kindOf(address) == address::Kind::Shared;
            if (updater(context, op, region.data + (address - region.start), run, isShared)) {
                context.block->noteWrite(isShared);
                changed = true;
            }
        } else {
            refused |= run;
        }
    }
    finishUpdate(context, op, refused, changed);
}

/// A window on memory that no other host thread uses, or an empty one.
template <unsigned bytes>
RegionWindow privateWindow(const Context &context, const Op &op)
{
    using enum Addressing;
    const auto details = std::bit_cast<AccessDetails>(op.table);
    const unsigned lane = firstLane(context.active);
    if (details.addressing == Shared) {
        return sharedWindow<bytes>(context, op, lane);
    }
    if (details.addressing == Indexed) {
        return 1U << details.indexShift < bytes
                   ? RegionWindow{}
                   : windowFor<Indexed, bytes, AccessKind::Atomic, privateRegionOf>(context, op, lane);
    }
    return lanesLikeFirst(context.row(op.operands[AddressHigh]), context.active) != context.active
               ? RegionWindow{}
               : windowFor<Pointer, bytes, AccessKind::Atomic, privateRegionOf>(context, op, lane);
}

template <class T, T (*combine)(AtomicUpdate<T>)>
const Op *update(Context &context, const Op &op)
{
    const RegionWindow window = privateWindow<sizeof(T)>(context, op);
    const bool indexed = std::bit_cast<AccessDetails>(op.table).addressing == Addressing::Indexed;
    const Row &keys = context.row(op.operands[indexed ? AddressIndex : AddressLow]);
    LaneMask lanes = context.active;
    const bool isShared = context.row(op.operands[AddressHigh])[firstLane(lanes)] == address::sharedHighWord;
    const Context rows{context.registers}; // A copy, which the stores below cannot change.
    const Slot operand = op.operands[Operand];
    const Slot replacement = op.operands[Replacement];
    const Slot result = op.operands[Old];
    bool changed = false;
    for (; lanes != 0; lanes &= lanes - 1) {
        const unsigned lane = firstLane(lanes);
        const std::uint32_t place = window.placeOf(keys[lane]);
        if (place >= window.places) {
            break;
        }
        T &cell = *reinterpret_cast<T *>(window.at(place));
        const T old = cell;
        cell = combine({old, rows.get<T>(operand, lane), rows.get<T>(replacement, lane), isShared});
        changed = changed || cell != old;
        if (result != Slot::Zero) {
            rows.set(result, lane, old);
        }
    }
    if (changed) {
        context.block->noteWrite(isShared);
    }
    if (lanes != 0) {
        updateLanes(context, op, lanes, changed, updateCell<T, combine>);
    } else {
        finishUpdate(context, op, 0, changed);
    }
    return &op + 1;
}

/// The host has no 16-byte atomics, so these take turns, also with ordered loads and stores of that size.
template <bool compares>
bool exchangeWideCell(const Context &context, const Op &op, std::byte *memory, LaneMask lanes,
                      bool /*isShared*/)
{
    using Pair = std::array<std::uint64_t, 2>;
    const auto lock = context.launch->lock();
    auto *halves = reinterpret_cast<std::uint64_t *>(memory);
    const Pair first{std::atomic_ref(halves[0]), std::atomic_ref(halves[1])};
    Pair value = first;
    for (const unsigned lane : LanesOf(lanes)) {
        const auto pairAt = [&](Slot slot) {
            return Pair{context.get<std::uint64_t>(slot, lane),
                        context.get<std::uint64_t>(rowAfter(slot, 2), lane)};
        };
        const Pair old = value;
        if (!compares || old == pairAt(op.operands[Operand])) {
            value = pairAt(op.operands[compares ? Replacement : Operand]);
        }
        if (op.operands[Old] != Slot::Zero) {
            context.set(op.operands[Old], lane, old[0]);
            context.set(rowAfter(op.operands[Old], 2), lane, old[1]);
        }
    }
    std::atomic_ref(halves[0]).store(value[0]);
    std::atomic_ref(halves[1]).store(value[1]);
    return value != first;
}

template <bool compares>
const Op *exchangeWide(Context &context, const Op &op)
{
    updateLanes(context, op, context.active, false, exchangeWideCell<compares>);
    return &op + 1;
}

struct HandlerOfUpdate
{
    using Result = Handler;

    template <class T, T (*combine)(AtomicUpdate<T>)>
    static constexpr Handler of = update<T, combine>;
};

Handler handlerFor(AtomicOperation operation, DataType type)
{
    if (type != DataType::B128) {
        return selectUpdate<HandlerOfUpdate>(operation, type);
    }
    if (operation == Exchange) {
        return exchangeWide<false>;
    }
    return operation == CompareAndSwap ? exchangeWide<true> : nullptr;
}

/// One element of an instruction. Those of a vector are atomic each by itself.
struct AtomicElement
{
    Op op;
    AddressSlots address;
    Ordering ordering = Ordering::Relaxed;
    DataType type = DataType::B32;
};

void emitElement(Decoder &decoder, AtomicElement element, const ptx::Operand &old)
{
    RoutineBuilder &routine = decoder.routine();
    const VectorHandlers *table = routine.vectorHandlers();
    const bool isUsed = old.kind == ptx::Operand::Kind::Register && routine.frame.isRead(old.index);
    if (isUsed) {
        element.op.operands[Old] = decoder.destination(old, element.type);
    } else if (table && element.op.run == update<std::uint32_t, add<std::uint32_t>>
               && suitsWindow(element.address, 4)) {
        element.op.run = table->additions[static_cast<std::size_t>(element.address.addressing)];
    }
    if ((isUsed || element.ordering != Ordering::Relaxed)
        && element.address.addressing != Addressing::Shared) {
        routine.builder.kernel.communicates = true;
        routine.builder.kernel.usesGlobalFlags = true;
    }
    const auto bytes = static_cast<std::uint8_t>(ptx::sizeOf(element.type));
    emitAccess(decoder, element.op, element.address, {AccessKind::Atomic, element.ordering, bytes, bytes});
}

} // namespace

void addLanes(Context &context, const Op &op, LaneMask lanes)
{
    const std::uint64_t address = accessOf(context, op, lanes).addresses[firstLane(lanes)];
    updateLanes(context, op, lanes, true, updateCell<std::uint32_t, add<std::uint32_t>>);
    if (context.sums) {
        context.sums->open(address >> address::numberShift); // For the next time.
    }
}

bool decodeAtomic(Decoder &decoder)
{
    const bool returns = decoder.opcode() == "atom";
    if ((!returns && decoder.opcode() != "red") || decoder.take("async")) {
        return false;
    }
    const StateSpace space = decoder.takeSpace();
    const Ordering ordering = takeOrdering(decoder).value_or(Ordering::Relaxed);
    const auto operation = takeAtomicOperation(decoder);
    const DataType type = decoder.takeType().value_or(DataType::Pred);
    takeCacheHints(decoder);
    const auto vector = decoder.takeOneOf({"v2", "v4", "v8"});
    const Handler handler = operation ? handlerFor(*operation, type) : nullptr;
    if (!handler || (isHalf(type) && !decoder.take("noftz"))) {
        return false;
    }
    const std::size_t place = returns ? 1 : 0;
    const auto values = decoder.items(place + 1);
    if (values.size() != (vector ? 2U << *vector : 1)
        || (returns && decoder.items(0).size() != values.size())) {
        return false;
    }
    AtomicElement element{{handler}, decoder.address(place, space), ordering, type};
    for (std::size_t index = 0; index < values.size(); ++index) {
        element.op.operands[Operand] = decoder.source(values[index], type);
        if (operation == CompareAndSwap) {
            element.op.operands[Replacement] = decoder.source(place + 2, type);
        }
        emitElement(decoder, element, returns ? decoder.items(0)[index] : ptx::Operand{});
        element.address.offset =
            static_cast<std::int64_t>(std::uint64_t{ptx::sizeOf(type)} + element.address.offset);
    }
    return true;
}

} // namespace warpglass::sim
