// `mma.sync` and `wmma.mma`: a warp multiplies two matrices and adds a third.

#include "core/sim/Kernel.h"
#include "core/sim/Observer.h"
#include "core/sim/ops/MatrixArithmetic.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

using enum MatrixElement;

enum SparseSlot : std::uint8_t { Metadata, Selector };

/// The op's slot list has the rows of A, B, C and D, in that order and without copies.
struct MmaOperands
{
    MatrixShape shape;
    ProductForm form;

    std::optional<MatrixShape> shapeOfA() const
    {
        const auto [m, n, k] = sizesOf(shape);
        return form.isSparse ? shapeWith({m, n, k / 2}) : shape;
    }

    std::array<Fragment, 4> fragments() const
    {
        return {{{*shapeOfA(), MatrixRole::A, form.a},
                 {shape, MatrixRole::B, form.b},
                 {shape, MatrixRole::Accumulator, form.c},
                 {shape, MatrixRole::Accumulator, form.d}}};
    }
};

std::vector<MatrixLayout> layoutsOf(MmaOperands product)
{
    const auto [m, n, k] = sizesOf(product.shape);
    const std::string name = fmt::format(" of {} m{}n{}k{}", product.form.isWmma ? "wmma" : "mma", m, n, k);
    const auto [a, b, c, d] = product.fragments();
    return {a.layout((product.form.isSparse ? "Sparse A" : "A") + name), b.layout("B" + name),
            c.layout("C and D" + name)};
}

const Op *multiply(Context &context, const Op &op)
{
    const auto product = std::bit_cast<MmaOperands>(op.mode);
    announceMatrices(context, op, [product] { return layoutsOf(product); });
    const auto [a, b, c, d] = product.fragments();
    const Slot *slots = context.kernel->slotLists[op.table].data();
    const auto take = [&](const Fragment &fragment) {
        return readFragments(context, fragment, std::exchange(slots, slots + fragment.wordsPerLane()));
    };
    ProductFactors factors{take(a), take(b)};
    if (product.form.isSparse) {
        factors.sparseColumns =
            sparseColumnsOf(a, context.row(op.operands[Metadata]), context.row(op.operands[Selector])[0]);
    }
    MatrixBits sums = take(c);
    context.slice -= multiplyMatrices(product.form, sizesOf(product.shape), factors, sums);
    writeFragments(context, d, slots, sums);
    return &op + 1;
}

/// The types come in the order D, A, B, C. `wmma` leaves out those of f16 factors.
std::optional<MmaOperands> takeProduct(Decoder &decoder, bool isWmma)
{
    const auto shape = takeMatrixShape(decoder);
    std::vector<MatrixElement> elements;
    while (const auto element = takeMatrixElement(decoder)) {
        elements.push_back(*element);
    }
    if (isWmma && elements.size() == 2) {
        elements.insert(elements.begin() + 1, 2, F16);
    }
    if (!shape || elements.size() != 4) {
        return std::nullopt;
    }
    ProductForm form{elements[1], elements[2], elements[3], elements[0]};
    form.isWmma = isWmma;
    form.isSparse = !isWmma && decoder.takeOneOf({"sp", "sp::ordered_metadata"});
    form.saturates = form.d == S32 && decoder.take("satfinite");
    form.countsDifferences = form.a == B1 && decoder.take("popc") && decoder.takeOneOf({"and", "xor"}) == 1;
    if (form.isFp8()) {
        form.summation = Summation::AsF16;
    } else if (isWmma && form.a == TF32) {
        form.summation = Summation::TwoHalves;
    } else if (form.a == F64) {
        form.rounding = static_cast<Rounding>(decoder.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
    }
    const MmaOperands product{*shape, form};
    const bool isTooDeep = form.isFp8() && sizesOf(*shape).k > (form.isSparse ? 64 : 32);
    return form.exists() && product.shapeOfA() && !isTooDeep ? std::optional(product) : std::nullopt;
}

/// A `wmma` fragment is the same whichever way its matrix lay in memory.
bool takeLayouts(Decoder &decoder, bool isWmma)
{
    const auto aLayout = decoder.takeOneOf({"row", "col"});
    const auto bLayout = decoder.takeOneOf({"row", "col"});
    return isWmma ? aLayout && bLayout : aLayout == 0 && bLayout == 1;
}

} // namespace

bool decodeMatrixProduct(Decoder &decoder)
{
    const bool isWmma = decoder.opcode() == "wmma" && decoder.take("mma");
    if ((!isWmma && decoder.opcode() != "mma") || !decoder.take("sync") || !decoder.take("aligned")
        || !takeLayouts(decoder, isWmma)) {
        return false;
    }
    const auto product = takeProduct(decoder, isWmma);
    if (!product) {
        return false;
    }
    std::vector<Slot> slots;
    std::size_t operand = 0;
    for (const Fragment &fragment : product->fragments()) {
        operand = (operand + 1) % 4;
        const std::size_t end = slots.size() + fragment.wordsPerLane();
        const unsigned words = isWmma ? wmmaWordsOf(fragment) : fragment.wordsPerLane();
        if (!fragment.exists()
            || !addFragmentSlots(decoder, operand,
                                 operand == 0 ? OperandRole::Destination : OperandRole::Source,
                                 fragment.element, words, slots)) {
            return false;
        }
        slots.resize(end);
    }
    Op::Slots sparsity{};
    if (product->form.isSparse) {
        sparsity = {decoder.source(4, DataType::B32), decoder.source(5, DataType::B32)};
    }
    decoder.emitWarpMeeting();
    return decoder.emit({.run = multiply,
                         .operands = sparsity,
                         .mode = std::bit_cast<std::uint32_t>(*product),
                         .table = decoder.addSlotList(std::move(slots))});
}

} // namespace warpglass::sim
