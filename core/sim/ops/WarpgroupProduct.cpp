// `wgmma`: four warps multiply matrices from shared memory. Each computes its 16 rows as it issues the
// instruction, and the four meet at the wait, as the hardware's do.

#include "core/base/Bytes.h"
#include "core/model/TensorMap.h"
#include "core/sim/Observer.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/MatrixArithmetic.h"
#include "core/sim/run/AsyncTransfers.h"
#include "core/sim/run/Flow.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

using enum MatrixElement;

constexpr unsigned rowsOfWarp = 16;
constexpr unsigned coreRows = 8;       ///< A core matrix has this many rows of one chunk.
constexpr unsigned denseRowBits = 256; ///< Of A and B, along k.
constexpr unsigned wordsOfA = 4;

/// The op's slot list has the rows of D, and then those of A unless that is in shared memory. Op::offset is
/// n.
enum ProductSlot : std::uint8_t { DescriptorA, DescriptorB, Adds, Metadata, Selector };

struct WarpgroupOperands
{
    ProductForm form;
    bool negates : 4;
    bool hasAInRegisters : 2;
    bool transposesA : 1;
    bool transposesB : 1;
};

/// A matrix in shared memory, as its descriptor says. Its rows run along k: those of A, or the columns of B.
class SharedMatrix
{
public:
    SharedMatrix(std::uint64_t descriptor, bool isTransposed, MatrixElement element, unsigned rows,
                 unsigned depth)
        : m_start(bytesIn(descriptor))
        , m_leadingStride(bytesIn(descriptor >> 16))
        , m_stride(bytesIn(descriptor >> 32))
        , m_firstLine(descriptor >> 49 & 7)
        , m_swizzleBytes(descriptor >> 62 == 0 ? 0 : 256 >> (descriptor >> 62))
        , m_isTransposed(isTransposed)
        , m_width(widthOf(element))
        , m_rows(rows)
        , m_depth(depth)
    {}

    /// The offsets of the chunks of `count` rows. A transposed matrix has chunks that run across its rows.
    std::vector<std::uint32_t> chunks(unsigned firstRow, unsigned count) const
    {
        std::vector<std::uint32_t> offsets;
        for (unsigned line = 0; line < (m_isTransposed ? m_depth : count); ++line) {
            for (unsigned chunk = 0; chunk < chunksPerLine(count); ++chunk) {
                const std::uint32_t plain = m_isTransposed
                                                ? transposedOffsetOf(firstRow / coreRows + chunk, line)
                                                : offsetOf(firstRow + line, chunk);
                offsets.push_back(swizzled(m_start + plain, m_swizzleBytes, m_firstLine));
            }
        }
        return offsets;
    }

    /// From the bytes of those chunks.
    MatrixBits elementsOf(std::span<const std::byte> bytes) const
    {
        MatrixBits matrix(bytes.size() * 8 / m_width);
        const std::size_t rows = matrix.size() / m_depth;
        for (std::size_t index = 0; index < matrix.size(); ++index) {
            const auto word = valueAt<std::uint32_t>(&bytes[index * m_width / 32 * 4]);
            matrix[m_isTransposed ? index % rows * m_depth + index / rows : index] =
                word >> index * m_width % 32;
        }
        return matrix;
    }

    MatrixLayout layout(const std::string &name) const
    {
        return {MatrixLayout::Kind::Tile, fmt::format("{}, {}", name, swizzleText(m_swizzleBytes)),
                m_isTransposed ? m_depth : m_rows, chunksPerLine(m_rows), chunks(0, m_rows)};
    }

private:
    static std::uint32_t bytesIn(std::uint64_t field) { return (field & 0x3fff) * bulkChunkBytes; }

    unsigned chunksPerLine(unsigned rows) const
    {
        return (m_isTransposed ? rows : m_depth) * m_width / 8 / bulkChunkBytes;
    }
    std::uint32_t pitch() const { return std::max(m_swizzleBytes, bulkChunkBytes); }

    std::uint32_t offsetOf(unsigned row, unsigned chunk) const
    {
        const std::uint32_t along = chunk * bulkChunkBytes;
        return row / coreRows * m_stride + row % coreRows * pitch() + along / pitch() * m_leadingStride
               + along % pitch();
    }

    std::uint32_t transposedOffsetOf(unsigned chunk, unsigned term) const
    {
        if (m_swizzleBytes != 0) {
            return offsetOf(term, chunk);
        }
        return chunk * m_stride + term / coreRows * m_leadingStride + term % coreRows * bulkChunkBytes;
    }

    std::uint32_t m_start;
    std::uint32_t m_leadingStride;
    std::uint32_t m_stride;
    std::uint32_t m_firstLine;
    std::uint32_t m_swizzleBytes;
    bool m_isTransposed;
    unsigned m_width;
    unsigned m_rows;
    unsigned m_depth;
};

/// A descriptor has only an offset, so the variable is the last that begins at or before it.
void addChunks(const Context &context, const std::vector<std::uint32_t> &offsets,
               std::vector<AsyncSpan> &spans)
{
    const auto offsetOf = [](const SharedRange &range) { return range.start & address::sharedOffsetMask; };
    const std::span ranges(context.sharedRanges, context.sharedRangeCount);
    for (const std::uint32_t offset : offsets) {
        auto variable = std::ranges::upper_bound(ranges, offset, {}, offsetOf) - 1;
        variable -= variable->bytes == 0 && variable != ranges.begin() ? 1 : 0;
        spans.push_back(
            {address::genericOfShared(address::ofShared(variable - ranges.begin(), offset)), bulkChunkBytes});
    }
}

/// One warp's part of one instruction.
class WarpgroupProduct
{
public:
    WarpgroupProduct(Context &context, const Op &op)
        : m_context(context)
        , m_op(op)
        , m_operands(std::bit_cast<WarpgroupOperands>(op.mode))
        , m_form(m_operands.form)
        , m_fragmentOfA{*shapeWith({rowsOfWarp, coreRows, denseRowBits / widthOf(m_form.a)}), MatrixRole::A,
                        m_form.a}
        , m_fragmentOfD{m_fragmentOfA.shape, MatrixRole::Accumulator, m_form.d}
        , m_sizes{rowsOfWarp, static_cast<unsigned>(op.offset),
                  m_fragmentOfA.columns() * (m_form.isSparse ? 2 : 1)}
        , m_a(descriptor(DescriptorA), m_operands.transposesA, m_form.a,
              rowsOfWarp * limits::warpsPerWarpgroup, m_fragmentOfA.columns())
        , m_b(descriptor(DescriptorB), m_operands.transposesB, m_form.b, m_sizes.n, m_sizes.k)
    {}

    void run()
    {
        announceMatrices(m_context, m_op, [this] { return layouts(); });
        const unsigned firstRow = m_context.warp->index % limits::warpsPerWarpgroup * rowsOfWarp;
        std::vector<AsyncSpan> sources;
        addChunks(m_context, m_b.chunks(0, m_sizes.n), sources);
        const std::size_t bytesOfB = sources.size() * bulkChunkBytes;
        addChunks(m_context, m_a.chunks(firstRow, m_operands.hasAInRegisters ? 0 : rowsOfWarp), sources);

        AsyncStart start(m_context, m_op, AsyncOperation::Kind::Product, m_context.active);
        if (start.begin(sources, {})) {
            const std::vector<std::byte> bytes = start.read();
            accumulate(factorsOf(std::span(bytes).subspan(bytesOfB), std::span(bytes).first(bytesOfB)));
            start.finishProduct();
        }
    }

private:
    const std::vector<Slot> &slots() const { return m_context.kernel->slotLists[m_op.table]; }

    std::uint64_t descriptor(ProductSlot slot) const
    {
        return m_context.get<std::uint64_t>(m_op.operands[slot], firstLane(m_context.active));
    }

    ProductFactors factorsOf(std::span<const std::byte> a, std::span<const std::byte> b) const
    {
        ProductFactors factors{m_operands.hasAInRegisters ? readFragments(m_context, m_fragmentOfA,
                                                                          &slots()[slots().size() - wordsOfA])
                                                          : m_a.elementsOf(a),
                               m_b.elementsOf(b)};
        for (std::uint64_t &bits : factors.a) {
            bits ^= std::uint64_t{m_operands.negates} << (widthOf(m_form.a) - 1);
        }
        if (m_form.isSparse) {
            factors.sparseColumns = sparseColumnsOf(m_fragmentOfA, m_context.row(m_op.operands[Metadata]),
                                                    m_context.row(m_op.operands[Selector])[0]);
        }
        return factors;
    }

    void accumulate(const ProductFactors &factors)
    {
        MatrixBits sums = m_context.get<bool>(m_op.operands[Adds], firstLane(m_context.active))
                              ? readFragments(m_context, m_fragmentOfD, slots().data(), m_sizes.n / coreRows)
                              : MatrixBits(m_sizes.m * m_sizes.n);
        m_context.slice -= multiplyMatrices(m_form, m_sizes, factors, sums);
        writeFragments(m_context, m_fragmentOfD, slots().data(), sums);
    }

    std::vector<MatrixLayout> layouts() const
    {
        const std::string name = fmt::format(" of wgmma m64n{}k{}", m_sizes.n, m_sizes.k);
        return {m_operands.hasAInRegisters ? m_fragmentOfA.layout("A" + name + ", a warp's rows")
                                           : m_a.layout("A" + name),
                m_b.layout("B" + name), m_fragmentOfD.layout("D" + name + ", a warp's first 8 columns")};
    }

    Context &m_context;
    const Op &m_op;
    WarpgroupOperands m_operands;
    ProductForm m_form;
    Fragment m_fragmentOfA;
    Fragment m_fragmentOfD; ///< For each 8 columns.
    MatrixSizes m_sizes;
    SharedMatrix m_a;
    SharedMatrix m_b;
};

const Op *multiply(Context &context, const Op &op)
{
    if (!std::exchange(context.warp->products.hasFenced, true)) {
        for (Observer *observer : context.observerList->ofMemory) {
            observer->misusingAccumulator(context, op, nullptr);
        }
    }
    WarpgroupProduct(context, op).run();
    return &op + 1;
}

const Op *fence(Context &context, const Op &op)
{
    context.warp->products.hasFenced = true;
    return &op + 1;
}

const Op *commit(Context &context, const Op &op)
{
    commitGroup(context, AsyncOperation::Kind::Product);
    return &op + 1;
}

const Op *await(Context &context, const Op &op)
{
    awaitGroups(context, AsyncOperation::Kind::Product, op.mode, Completion::Whole);
    return &op + 1;
}

std::optional<ProductForm> takeForm(Decoder &decoder)
{
    const auto d = takeMatrixElement(decoder);
    const auto a = takeMatrixElement(decoder);
    const auto b = takeMatrixElement(decoder);
    if (!b || *a == F64 || widthOf(*a) == 4) {
        return std::nullopt;
    }
    ProductForm form{*a, *b, *d, *d};
    form.summation = form.isFp8() ? Summation::Narrow : Summation::OneStep;
    form.isSparse = decoder.take("sp");
    form.saturates = decoder.take("satfinite");
    const bool hasOperation = form.a != B1 || (decoder.take("and") && decoder.take("popc"));
    return form.exists() && hasOperation ? std::optional(form) : std::nullopt;
}

/// 0 if the shape is none that the types have.
unsigned takeColumns(Decoder &decoder, ProductForm form)
{
    constexpr unsigned mostColumns = 256;
    const unsigned depth = denseRowBits / widthOf(form.a) * (form.isSparse ? 2 : 1);
    for (unsigned columns = coreRows; columns <= mostColumns; columns += coreRows) {
        if (decoder.take(fmt::format("m64n{}k{}", columns, depth))) {
            return columns;
        }
    }
    return 0;
}

/// From operand `next` on: whether D is added, the signs of A and B, and whether they are transposed.
void takeOptions(Decoder &decoder, std::size_t next, WarpgroupOperands &operands, Op &op)
{
    op.operands[Adds] = decoder.source(next++, DataType::Pred);
    if (operands.form.d != S32) {
        operands.negates = (decoder.operand(next).value < 0) != (decoder.operand(next + 1).value < 0);
        next += 2;
    }
    if (widthOf(operands.form.a) == 16) {
        operands.transposesA = !operands.hasAInRegisters && decoder.operand(next++).value != 0;
        operands.transposesB = decoder.operand(next).value != 0;
    }
}

bool decodeProduct(Decoder &decoder)
{
    const auto form = takeForm(decoder);
    const unsigned columns = form ? takeColumns(decoder, *form) : 0;
    std::vector<Slot> slots;
    if (columns == 0
        || !addFragmentSlots(decoder, 0, OperandRole::Destination, form->d, columns * widthOf(form->d) / 64,
                             slots)) {
        return false;
    }
    WarpgroupOperands operands{.form = *form, .hasAInRegisters = !decoder.operand(1).items.empty()};
    Op op{.run = multiply, .offset = columns};
    if (!operands.hasAInRegisters) {
        op.operands[DescriptorA] = decoder.source(1, DataType::B64);
    } else if (!addFragmentSlots(decoder, 1, OperandRole::Source, form->a, wordsOfA, slots)) {
        return false;
    }
    op.operands[DescriptorB] = decoder.source(2, DataType::B64);
    if (form->isSparse) {
        op.operands[Metadata] = decoder.source(3, DataType::B32);
        op.operands[Selector] = decoder.source(4, DataType::B32);
    }
    takeOptions(decoder, form->isSparse ? 5 : 3, operands, op);
    op.mode = std::bit_cast<std::uint32_t>(operands);
    op.table = decoder.addSlotList(std::move(slots));
    decoder.routine().builder.kernel.hasAsyncOperations = true;
    return decoder.emit(op);
}

/// The four warps share the reading of a tile, so a GPU starts and ends their products together. CUTLASS
/// relies on it.
bool emitWarpgroupMeeting(Decoder &decoder)
{
    Op meeting{.run = meetWarpgroup};
    meeting.operands[BarrierThreads] = decoder.constant(limits::warpsPerWarpgroup * warpSize);
    return decoder.emit(meeting);
}

} // namespace

bool decodeWarpgroupProduct(Decoder &decoder)
{
    if (decoder.opcode() != "wgmma" || !decoder.take("sync") || !decoder.take("aligned")) {
        return false;
    }
    decoder.emitWarpMeeting();
    return (decoder.take("fence") && decoder.emit({fence}) && emitWarpgroupMeeting(decoder))
           || (decoder.take("commit_group") && decoder.emit({commit}))
           || (decoder.take("wait_group") && decoder.emitGroupWait({await}) && emitWarpgroupMeeting(decoder))
           || (decoder.take("mma_async") && decodeProduct(decoder));
}

} // namespace warpglass::sim
