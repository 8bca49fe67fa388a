// Moving matrices between memory and a warp's registers: `wmma.load`, `wmma.store`, `ldmatrix`, `stmatrix`
// and `movmatrix`.

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/memory/MemoryAccess.h"
#include "core/sim/memory/RegionWindow.h"
#include "core/sim/ops/Fragment.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchLog.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

// Each op's slot list has the rows of the fragment.
constexpr unsigned strideSlot = FirstData;

/// What an access costs of the warp's slice.
constexpr std::int32_t ticksPerAccess = 8;

Access accessFor(const Context &context, const Op &op, AccessKind kind, unsigned bytes, LaneMask lanes)
{
    const AddressSlots address{op.operands[AddressLow], op.operands[AddressHigh], op.offset};
    return accessAt(
        context, address,
        {kind, Ordering::Plain, static_cast<std::uint8_t>(bytes), static_cast<std::uint8_t>(bytes)}, lanes);
}

void carryOut(Context &context, const Op &op, const Access &access, LaneData &data)
{
    if (access.lanes != 0) {
        announce(context, op, access, &data);
        transfer(context, op, access, data);
        context.slice -= ticksPerAccess;
    }
}

struct Wmma
{
    Fragment fragment;
    bool isColumnMajor;

    /// Neighbours in a register that are neighbours in memory move together.
    unsigned pieceBits() const
    {
        const unsigned width = widthOf(fragment.element);
        const MatrixPlace second = fragment.placeOf(0, 1);
        return width < 32 && (isColumnMajor ? second.row : second.column) == 1 ? 32 : width;
    }
};

Access pieceAccess(const Context &context, const Op &op, AccessKind kind, unsigned firstBit)
{
    const auto wmma = std::bit_cast<Wmma>(op.mode);
    const unsigned width = widthOf(wmma.fragment.element);
    Access access = accessFor(context, op, kind, wmma.pieceBits() / 8, context.active);
    for (const unsigned lane : LanesOf(context.active)) {
        const auto [row, column] = wmma.fragment.placeOf(lane, firstBit / width);
        const std::uint64_t stride = context.row(op.operands[strideSlot])[lane];
        access.addresses[lane] +=
            (wmma.isColumnMajor ? column * stride + row : row * stride + column) * width / 8;
    }
    return access;
}

/// CUDA asks for a stride that is a multiple of 16 bytes, and an address that is one of 32. Tiles whose rows
/// have only 16 bytes cannot all begin at one, and NVIDIA's samples do not try.
std::optional<Fault> misalignmentOf(const Context &context, const Op &op)
{
    constexpr std::uint64_t strideBits = 128;
    const auto wmma = std::bit_cast<Wmma>(op.mode);
    const unsigned width = widthOf(wmma.fragment.element);
    const unsigned lane = firstLane(context.active);
    const std::uint64_t start = accessFor(context, op, AccessKind::Read, 1, context.active).addresses[lane];
    const RegionLabel label = labelOf(context, start);
    if (label.name.empty()) {
        return std::nullopt;
    }
    if (const std::uint64_t stride = context.row(op.operands[strideSlot])[lane];
        stride * width % strideBits != 0) {
        return Fault{FindingKind::Misaligned,
                     fmt::format("moved a fragment of {} with a stride of {} elements.", label.name, stride),
                     fmt::format("The stride must be a multiple of 16 bytes, which is {} of these elements.",
                                 strideBits / width),
                     label.name};
    }
    const unsigned rowBytes =
        (wmma.isColumnMajor ? wmma.fragment.rows() : wmma.fragment.columns()) * width / 8;
    const std::int64_t alignment = rowBytes > 16 ? 32 : 16;
    const auto offset = static_cast<std::int64_t>(start - regionOf(context, start).start);
    if (offset % alignment == 0) {
        return std::nullopt;
    }
    return Fault{FindingKind::Misaligned,
                 fmt::format("moved a fragment that begins {} bytes into {}.", offset, label.name),
                 fmt::format("A fragment's address must be aligned to {} bytes.", alignment), label.name};
}

const Op *checkFragment(Context &context, const Op &op)
{
    if (auto fault = misalignmentOf(context, op)) {
        failLanes(context, op, context.active, *fault);
    }
    return &op + 1;
}

const Op *loadFragment(Context &context, const Op &op)
{
    const auto wmma = std::bit_cast<Wmma>(op.mode);
    const unsigned words = wmma.fragment.wordsPerLane();
    const unsigned pieceBits = wmma.pieceBits();
    std::array<Row, mostFragmentWords> rows{};
    for (unsigned bit = 0; bit < 32 * words; bit += pieceBits) {
        LaneData data{};
        carryOut(context, op, pieceAccess(context, op, AccessKind::Read, bit), data);
        for (unsigned word = 0; word * 32 < pieceBits; ++word) {
            for (unsigned lane = 0; lane < warpSize; ++lane) {
                rows[bit / 32 + word][lane] |= data[lane][word] << bit % 32;
            }
        }
    }
    const std::vector<Slot> &slots = context.kernel->slotLists[op.table];
    for (std::size_t word = 0; word < slots.size(); ++word) {
        copyLanes(rows[word % words], context.row(slots[word]), context.active);
    }
    return &op + 1;
}

const Op *storeFragment(Context &context, const Op &op)
{
    const unsigned pieceBits = std::bit_cast<Wmma>(op.mode).pieceBits();
    const std::vector<Slot> &slots = context.kernel->slotLists[op.table];
    for (unsigned bit = 0; bit < 32 * slots.size(); bit += pieceBits) {
        LaneData data{};
        for (unsigned word = 0; word * 32 < pieceBits; ++word) {
            for (unsigned lane = 0; lane < warpSize; ++lane) {
                data[lane][word] = context.row(slots[bit / 32 + word])[lane] >> bit % 32;
            }
        }
        carryOut(context, op, pieceAccess(context, op, AccessKind::Write, bit), data);
    }
    return &op + 1;
}

// `ldmatrix` and its kin move squares of 8 × 8 halves. A square fills one register of the warp, row by row,
// and each of its rows has the address that one lane gives.
constexpr unsigned squareRows = 8;
constexpr unsigned wordsPerSquareRow = 4;

Row transposed(const Row &square)
{
    using Halves = std::array<std::array<std::uint16_t, squareRows>, squareRows>;
    auto halves = std::bit_cast<Halves>(square);
    for (unsigned row = 0; row < squareRows; ++row) {
        for (unsigned column = 0; column < row; ++column) {
            std::swap(halves[row][column], halves[column][row]);
        }
    }
    return std::bit_cast<Row>(halves);
}

/// Op::mode says whether the squares are transposed on their way.
template <AccessKind kind>
const Op *moveSquares(Context &context, const Op &op)
{
    using Squares = std::array<Row, warpSize / squareRows>;
    const std::vector<Slot> &slots = context.kernel->slotLists[op.table];
    const auto oriented = [&](const Row &square) { return op.mode != 0 ? transposed(square) : square; };
    Squares squares{};
    for (std::size_t index = 0; kind == AccessKind::Write && index < slots.size(); ++index) {
        squares[index] = oriented(context.row(slots[index]));
    }
    const LaneMask addressing = context.active & allLanes >> (warpSize - squareRows * slots.size());
    auto data = std::bit_cast<LaneData>(squares);
    carryOut(context, op, accessFor(context, op, kind, 4 * wordsPerSquareRow, addressing), data);
    squares = std::bit_cast<Squares>(data);
    for (std::size_t index = 0; kind == AccessKind::Read && index < slots.size(); ++index) {
        copyLanes(oriented(squares[index]), context.row(slots[index]), context.active);
    }
    return &op + 1;
}

const Op *transposeSquare(Context &context, const Op &op)
{
    copyLanes(transposed(context.row(op.operands[1])), context.row(op.operands[0]), context.active);
    return &op + 1;
}

/// A load names its registers first, and a store its address.
bool emitTransfer(Decoder &decoder, Op &op, bool loads, MatrixElement element, unsigned words)
{
    const AddressSlots address = decoder.address(loads ? 1 : 0, decoder.takeSpace());
    std::vector<Slot> slots;
    if (!addFragmentSlots(decoder, loads ? 0 : 1, loads ? OperandRole::Destination : OperandRole::Source,
                          element, words, slots)) {
        return false;
    }
    op.operands[AddressLow] = address.low;
    op.operands[AddressHigh] = address.high;
    op.offset = address.offset;
    op.table = decoder.addSlotList(std::move(slots));
    decoder.emitWarpMeeting();
    if (decoder.opcode() == "wmma") {
        Op check = op;
        check.run = checkFragment;
        decoder.emit(check);
    }
    return decoder.emit(op);
}

bool decodeWmma(Decoder &decoder, bool loads)
{
    const auto role = loads ? decoder.takeOneOf({"a", "b", "c"}) : decoder.takeOneOf({"d"});
    const auto layout = decoder.takeOneOf({"row", "col"});
    const auto shape = takeMatrixShape(decoder);
    const auto element = takeMatrixElement(decoder);
    if (!role || !layout || !shape || !element) {
        return false;
    }
    const Wmma wmma{{*shape, loads ? static_cast<MatrixRole>(*role) : MatrixRole::Accumulator, *element},
                    layout == 1};
    if (!wmma.fragment.exists() || wmma.pieceBits() < 8) {
        return false;
    }
    Op op{.run = loads ? loadFragment : storeFragment, .mode = std::bit_cast<std::uint32_t>(wmma)};
    const unsigned tightStride = wmma.isColumnMajor ? wmma.fragment.rows() : wmma.fragment.columns();
    op.operands[strideSlot] =
        decoder.operandCount() > 2 ? decoder.source(2, DataType::U32) : decoder.constant(tightStride);
    return emitTransfer(decoder, op, loads, *element, wmmaWordsOf(wmma.fragment));
}

bool decodeSquares(Decoder &decoder)
{
    const bool transposes = decoder.take("trans");
    if (!decoder.take("m8n8") || !decoder.take("b16")) {
        return false;
    }
    if (decoder.opcode() == "movmatrix") {
        decoder.emitWarpMeeting();
        return transposes
               && decoder.emit(transposeSquare,
                               {decoder.destination(0, DataType::B32), decoder.source(1, DataType::B32)});
    }
    const bool loads = decoder.opcode() == "ldmatrix";
    const auto count = decoder.takeOneOf({"x1", "x2", "x4"});
    Op op{.run = loads ? moveSquares<AccessKind::Read> : moveSquares<AccessKind::Write>,
          .mode = transposes ? 1U : 0U};
    return count && emitTransfer(decoder, op, loads, MatrixElement::F16, 1U << *count);
}

} // namespace

bool decodeMatrixTransfer(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (!decoder.take("sync") || !decoder.take("aligned")) {
        return false;
    }
    if (opcode == "wmma") {
        const auto direction = decoder.takeOneOf({"load", "store"});
        return direction && decodeWmma(decoder, direction == 0);
    }
    return (opcode == "ldmatrix" || opcode == "stmatrix" || opcode == "movmatrix") && decodeSquares(decoder);
}

} // namespace warpglass::sim
