// The tensor memory accelerator's copies and reductions, with and without a tensor map, and `st.async` and
// `red.async`, which complete as those do.

#include "core/base/Bytes.h"
#include "core/base/Containers.h"
#include "core/sim/Observer.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/ops/TensorBox.h"
#include "core/sim/ops/Updates.h"
#include "core/sim/run/AsyncTransfers.h"
#include "core/sim/run/Cluster.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

using namespace updates;
using enum AsyncOperation::Kind;

// An address takes two slots. With a tensor map, that stands for the side in global memory.
enum BulkSlot : std::uint8_t { Target = 0, Source = 2, Signal = 4, Amount = 6, Ranks };

/// In Op::mode. The op's slot list has a tensor's coordinates, or the words of `st.async`.
struct BulkForm
{
    AtomicOperation operation = Exchange; ///< Of a reduction.
    DataType type = DataType::B32;
    bool isStore = false;
    bool isMulticast = false;
};

template <class T, T (*combine)(AtomicUpdate<T>)>
void reduceElement(std::byte *target, const std::byte *operand, bool keepsSubnormals)
{
    const auto value = valueAt<T>(operand);
    const std::atomic_ref<T> cell(*reinterpret_cast<T *>(target));
    T old = cell.load();
    while (!cell.compare_exchange_weak(old, combine({old, value, 0, keepsSubnormals}))) {
    }
}

struct ElementReduction
{
    using Result = decltype(Reducer::combine);

    template <class T, T (*combine)(AtomicUpdate<T>)>
    static constexpr Result of = reduceElement<T, combine>;
};

Reducer reducerFor(AtomicOperation operation, DataType type)
{
    if (operation == Exchange) {
        return {};
    }
    return {selectUpdate<ElementReduction>(operation, type), static_cast<std::uint8_t>(ptx::sizeOf(type))};
}

Reducer reducerFor(AtomicOperation operation, TensorElement element)
{
    using enum DataType;
    constexpr std::array types{U8, U16, U32, S32, U64, S64, F16, F32, F64, BF16, F32, F32, F32};
    Reducer reducer = reducerFor(operation, types.at(static_cast<std::size_t>(element)));
    reducer.keepsSubnormals = element == TensorElement::Float;
    return reducer;
}

/// One thread's copy.
class BulkTransfer
{
public:
    BulkTransfer(Context &context, const Op &op, unsigned lane)
        : m_context(context)
        , m_op(op)
        , m_lane(lane)
        , m_form(std::bit_cast<BulkForm>(op.mode))
    {}

    void copyBytes()
    {
        const std::uint32_t bytes = word(m_op.operands[Amount]);
        if (bytes % bulkChunkBytes != 0) {
            return refuse({FindingKind::Misaligned,
                           fmt::format("copied {} bytes in bulk, which is no multiple of 16.", bytes)});
        }
        const std::vector<AsyncSpan> source(bytes != 0 ? 1 : 0, {addressAt(Source), bytes});
        const std::vector<AsyncSpan> target(bytes != 0 ? 1 : 0, {addressAt(Target), bytes});
        transfer(source, target, reducerFor(m_form.operation, m_form.type), std::identity());
    }

    void copyRegisters()
    {
        std::vector<std::byte> bytes;
        for (const Slot slot : slots()) {
            appendTo(bytes, bytesOfValue(word(slot)));
        }
        transfer({}, {{addressAt(Target), static_cast<std::uint32_t>(bytes.size())}},
                 reducerFor(m_form.operation, m_form.type), [&bytes](const auto &) { return bytes; });
    }

    void copyBox()
    {
        const std::uint64_t tile = addressAt(m_form.isStore ? Source : Target);
        const std::optional<TensorDescriptor> tensor =
            findTensor(addressAt(m_form.isStore ? Target : Source));
        if (!tensor) {
            return;
        }
        TensorBox::Corner corner{};
        std::ranges::transform(slots(), corner.begin(),
                               [this](Slot slot) { return static_cast<std::int32_t>(word(slot)); });
        const Reducer reducer = reducerFor(m_form.operation, tensor->view.element);
        if (const std::optional<Fault> fault = faultOf(tensor->view, corner, tile, reducer)) {
            return refuse(*fault);
        }
        const TensorBox box(*tensor, corner);
        announceMatrices(m_context, m_op, [&] { return std::vector{box.layoutAt(tile)}; });
        if (m_form.isStore) {
            transfer(box.spansInShared(tile), box.spansInTensor(AccessKind::Write), reducer,
                     [&box](const auto &whole) { return box.clipped(whole); });
        } else {
            transfer(box.spansInTensor(AccessKind::Read), box.spansInShared(tile), {},
                     [&box](const auto &inside) { return box.filledUp(inside); });
        }
    }

private:
    std::uint32_t word(Slot slot) const { return m_context.row(slot)[m_lane]; }
    const std::vector<Slot> &slots() const { return m_context.kernel->slotLists[m_op.table]; }
    void refuse(const Fault &fault) { failLanes(m_context, m_op, laneBit(m_lane), fault); }

    std::uint64_t addressAt(BulkSlot slot) const
    {
        return std::uint64_t{word(m_op.operands[slot + 1])} << 32 | word(m_op.operands[slot]);
    }

    std::optional<TensorDescriptor> findTensor(std::uint64_t address)
    {
        const Region region = regionOf(m_context, address);
        const std::uint64_t offset = address - region.start;
        if (region.data == nullptr || address::kindOf(address) == address::Kind::Shared
            || offset > region.bytes || region.bytes - offset < tensorMapBytes) {
            refuse(
                {.action = "used a tensor map that is neither a kernel's parameter nor in constant or global "
                           "memory.",
                 .hint =
                     "Declare the parameter as `const __grid_constant__ CUtensorMap`, and do not copy it."});
            return std::nullopt;
        }
        auto tensor =
            decodeTensorMap(std::span<const std::byte, tensorMapBytes>(region.data + offset, tensorMapBytes));
        if (!tensor) {
            refuse(
                {.action = "used a tensor map that was never encoded.",
                 .hint =
                     "Did `cuTensorMapEncodeTiled` succeed? In an experiment, give it as `tensormap(..)`."});
        }
        return tensor;
    }

    /// What a GPU ends the kernel for.
    std::optional<Fault> faultOf(const TensorMap &map, const TensorBox::Corner &corner, std::uint64_t tile,
                                 Reducer reducer) const
    {
        constexpr std::uint32_t tileAlignment = 128;
        if (map.rank != slots().size()) {
            return Fault{.action = fmt::format("gave {} coordinates to a tensor map of rank {}.",
                                               slots().size(), map.rank)};
        }
        if (tile % tileAlignment != 0) {
            return Fault{
                FindingKind::Misaligned,
                fmt::format(
                    "made a tensor copy whose box is {} bytes past a multiple of 128 in shared memory.",
                    tile % tileAlignment),
                "Declare the array with `alignas(128)`, or `alignas(1024)` if it is swizzled."};
        }
        if (std::int64_t{corner[0]} * sizeOf(map.element) % bulkChunkBytes != 0) {
            return Fault{
                FindingKind::Misaligned,
                fmt::format(
                    "made a tensor copy that begins at column {}, which is at no multiple of 16 bytes.",
                    corner[0]),
                "The innermost coordinate comes first."};
        }
        if (m_form.isStore && std::ranges::min(corner) < 0) {
            return Fault{FindingKind::OutOfBounds,
                         fmt::format("stored a box at the coordinate {}.", std::ranges::min(corner)),
                         "Only a load may begin before the tensor."};
        }
        if (m_form.operation != Exchange && reducer.combine == nullptr) {
            return Fault{.action = "asked for a reduction that the tensor's type does not have."};
        }
        return std::nullopt;
    }

    /// `convert` makes the targets' bytes of the sources'.
    template <class Convert>
    void transfer(const std::vector<AsyncSpan> &sources, const std::vector<AsyncSpan> &targets,
                  Reducer reducer, const Convert &convert)
    {
        if (m_form.isStore) {
            if (AsyncStart store(m_context, m_op, Store, laneBit(m_lane));
                store.begin(sources, targets, reducer)) {
                store.finishStore(convert(store.read()));
            }
            return;
        }
        const LaneMask ranks = m_form.isMulticast ? word(m_op.operands[Ranks]) & 0xffff : 1;
        for (const unsigned rank : LanesOf(ranks)) {
            const auto moved = mapped(targets, [&](AsyncSpan target) {
                return AsyncSpan{inRank(target.address, rank), target.bytes};
            });
            AsyncStart load(m_context, m_op, Load, laneBit(m_lane));
            if (load.begin(sources, moved, reducer)) {
                load.finishLoad(convert(load.read()), inRank(addressAt(Signal), rank));
            }
            if ((m_context.active & laneBit(m_lane)) == 0) {
                return;
            }
        }
    }

    std::uint64_t inRank(std::uint64_t address, unsigned rank) const
    {
        return m_form.isMulticast ? address::genericOfShared(mapToRank(m_context, address, rank)) : address;
    }

    Context &m_context;
    const Op &m_op;
    unsigned m_lane;
    BulkForm m_form;
};

template <void (BulkTransfer::*copy)()>
const Op *forEachLane(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        (BulkTransfer(context, op, lane).*copy)();
    }
    return &op + 1;
}

const Op *commit(Context &context, const Op &op)
{
    commitGroup(context, Store);
    return &op + 1;
}

const Op *await(Context &context, const Op &op)
{
    awaitGroups(context, Store, op.mode, static_cast<Completion>(op.table));
    return &op + 1;
}

/// Works out a whole address, since an op has room for one displacement only.
const Op *addDisplacement(Context &context, const Op &op)
{
    const Access access = accessAt(context, {op.operands[1], op.operands[2], op.offset}, {}, context.active);
    for (const unsigned lane : LanesOf(context.active)) {
        context.set(op.operands[0], lane, access.addresses[lane]);
    }
    return &op + 1;
}

void setAddress(Decoder &decoder, Op &op, BulkSlot slot, ptx::Operand place, StateSpace space)
{
    place.bracketed = true;
    const AddressSlots address = decoder.address(place, space);
    op.operands[slot] = decoder.scratch(2);
    op.operands[slot + 1] = rowAfter(op.operands[slot]);
    decoder.emit({.run = addDisplacement,
                  .operands = {op.operands[slot], address.low, address.high},
                  .offset = address.offset});
}

/// `[map, {coordinates}]`
bool setTensor(Decoder &decoder, Op &op, bool isStore)
{
    const auto rank = decoder.takeOneOf({"1d", "2d", "3d", "4d", "5d"});
    const auto parts = decoder.items(isStore ? 0 : 1);
    if (!rank || parts.size() != 2 || parts[1].items.size() != *rank + 1) {
        return false;
    }
    decoder.take("tile");
    setAddress(decoder, op, isStore ? Target : Source, parts[0], StateSpace::Generic);
    setAddress(decoder, op, isStore ? Source : Target, decoder.operand(isStore ? 1 : 0), StateSpace::Shared);
    std::vector<Slot> coordinates = mapped(parts[1].items, [&](const ptx::Operand &coordinate) {
        return decoder.source(coordinate, DataType::S32);
    });
    op.table = decoder.addSlotList(std::move(coordinates));
    return true;
}

bool emitTransfer(Decoder &decoder, Op op, BulkForm form)
{
    Kernel &kernel = decoder.routine().builder.kernel;
    kernel.hasAsyncOperations = true;
    kernel.mapsCluster |= form.isMulticast;
    op.mode = std::bit_cast<std::uint32_t>(form);
    return decoder.emit(op);
}

bool decodeCopy(Decoder &decoder)
{
    takeCacheHints(decoder);
    const StateSpace to = decoder.takeSpace();
    const StateSpace from = decoder.takeSpace();
    BulkForm form{.isStore = to == StateSpace::Global, .isMulticast = decoder.take("multicast::cluster")};
    if (decoder.take("reduce")) {
        form.operation = takeAtomicOperation(decoder).value_or(CompareAndSwap);
        form.type = decoder.takeType().value_or(DataType::B32);
        decoder.take("noftz");
    }
    if ((form.isStore ? from : to) != StateSpace::Shared || form.operation == CompareAndSwap
        || !decoder.take(form.isStore ? "bulk_group" : "mbarrier::complete_tx::bytes")) {
        return false;
    }
    const bool isTensor = decoder.take("tensor");
    Op op{.run = isTensor ? forEachLane<&BulkTransfer::copyBox> : forEachLane<&BulkTransfer::copyBytes>};
    std::size_t next = 2;
    if (!isTensor) {
        setAddress(decoder, op, Target, decoder.operand(0), to);
        setAddress(decoder, op, Source, decoder.operand(1), from);
        op.operands[Amount] = decoder.source(next++, DataType::U32);
    } else if (!setTensor(decoder, op, form.isStore)) {
        return false;
    }
    if (!form.isStore) {
        setAddress(decoder, op, Signal, decoder.operand(next++), StateSpace::Shared);
    }
    if (form.isMulticast) {
        op.operands[Ranks] = decoder.source(next, DataType::U16);
    }
    return (form.operation == Exchange || reducerFor(form.operation, form.type).combine != nullptr)
           && emitTransfer(decoder, op, form);
}

bool decodeAsyncStore(Decoder &decoder)
{
    const StateSpace space = decoder.takeSpace();
    takeOrdering(decoder);
    decoder.takeOneOf({"v2", "v4"});
    const BulkForm form{decoder.opcode() == "red" ? takeAtomicOperation(decoder).value_or(CompareAndSwap)
                                                  : Exchange,
                        decoder.takeType().value_or(DataType::Pred)};
    const std::size_t bytes = ptx::sizeOf(form.type) * decoder.items(1).size();
    if (!decoder.take("mbarrier::complete_tx::bytes") || ptx::sizeOf(form.type) < 4 || bytes > bulkChunkBytes
        || form.operation == CompareAndSwap) {
        return false;
    }
    Op op{.run = forEachLane<&BulkTransfer::copyRegisters>,
          .table = decoder.addSlotList(decoder.itemRows(1, form.type, OperandRole::Source))};
    setAddress(decoder, op, Target, decoder.operand(0), space);
    setAddress(decoder, op, Signal, decoder.operand(2), space);
    return emitTransfer(decoder, op, form);
}

} // namespace

bool decodeBulkCopy(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "st" || opcode == "red") {
        return decoder.take("async") && decodeAsyncStore(decoder);
    }
    if (opcode != "cp" || !decoder.take("async") || !decoder.take("bulk")) {
        return false;
    }
    if (decoder.take("prefetch")) {
        decoder.takeEverything();
        return true;
    }
    if (decoder.take("commit_group")) {
        return decoder.emit({commit});
    }
    if (decoder.take("wait_group")) {
        const Completion completion = decoder.take("read") ? Completion::OfReads : Completion::Whole;
        return decoder.emitGroupWait({.run = await, .table = static_cast<std::uint32_t>(completion)});
    }
    return decodeCopy(decoder);
}

} // namespace warpglass::sim
