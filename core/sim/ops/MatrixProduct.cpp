// `mma.sync` and `wmma.mma`: a warp multiplies two matrices and adds a third.

#include "core/sim/Kernel.h"
#include "core/sim/ops/Fragment.h"
#include "core/sim/ops/Integers.h"
#include "core/sim/ops/TensorCore.h"

namespace warpglass::sim {
namespace {

using enum MatrixElement;

/// The op's slot list has the rows of A, B, C and D, in that order and without copies.
struct MmaOperands
{
    MatrixShape shape;
    MatrixElement a : 4;
    MatrixElement b : 4;
    MatrixElement c : 4;
    MatrixElement d : 4;
    bool saturates : 1;
    bool countsDifferences : 1; ///< `.xor.popc`
    bool takesTwoSteps : 1;     ///< `wmma` does tf32 with two instructions, each for half of k.
    Rounding rounding : 5;

    std::array<Fragment, 4> fragments() const
    {
        return {{{shape, MatrixRole::A, a},
                 {shape, MatrixRole::B, b},
                 {shape, MatrixRole::Accumulator, c},
                 {shape, MatrixRole::Accumulator, d}}};
    }
};

const FloatFormat &formatOf(MatrixElement element)
{
    constexpr std::array formats{&format::f16, &format::bf16, &format::tf32, &format::f32};
    return *formats.at(static_cast<std::size_t>(element));
}

// Each kind of arithmetic says what an element's bits mean, and how a row and a column give a result's bits.

struct TensorArithmetic
{
    using Value = TensorValue;

    static Value valueOf(MatrixElement element, std::uint64_t bits)
    {
        return tensorValueOf(formatOf(element), element == TF32 ? bits >> 13 : bits);
    }

    static std::uint64_t dotProduct(MmaOperands product, std::span<const Value> a, std::span<const Value> b,
                                    Value c)
    {
        if (product.c == F16 && product.d == F16) {
            return format::f16.encode(tensorDotProduct(a, b, c));
        }
        // Any other mix of types is computed in f32, and converted before or after.
        if (product.c == F16) {
            c = tensorValueOf(format::f32, format::f32.encode(c.value));
        }
        const std::size_t firstStep = product.takesTwoSteps ? a.size() / 2 : 0;
        if (firstStep != 0) {
            c = tensorValueOf(format::f32,
                              singleOf(tensorDotProduct(a.first(firstStep), b.first(firstStep), c)));
        }
        const std::uint64_t sum = singleOf(tensorDotProduct(a.subspan(firstStep), b.subspan(firstStep), c));
        return product.d == F16 ? format::f16.encode(format::f32.decode(sum)) : sum;
    }

    /// An f32 sum is cut off, and yet can overflow.
    static std::uint64_t singleOf(double sum)
    {
        return format::f32.encode(sum,
                                  std::abs(sum) >= 0x1p128 ? Rounding::NearestEven : Rounding::TowardZero);
    }
};

struct DoubleArithmetic
{
    using Value = double;

    static Value valueOf(MatrixElement /*element*/, std::uint64_t bits)
    {
        return std::bit_cast<double>(bits);
    }

    static std::uint64_t dotProduct(MmaOperands /*product*/, std::span<const Value> a,
                                    std::span<const Value> b, Value c)
    {
        for (std::size_t term = 0; term < a.size(); ++term) {
            c = std::fma(a[term], b[term], c);
        }
        return std::bit_cast<std::uint64_t>(c);
    }
};

struct IntegerArithmetic
{
    using Value = std::int64_t;

    static Value valueOf(MatrixElement element, std::uint64_t bits)
    {
        return extended(bits, widthOf(element), element == S32 || element == S8 || element == S4);
    }

    static std::uint64_t dotProduct(MmaOperands product, std::span<const Value> a, std::span<const Value> b,
                                    Value c)
    {
        for (std::size_t term = 0; term < a.size(); ++term) {
            c += product.countsDifferences ? a[term] ^ b[term] : a[term] * b[term];
        }
        return static_cast<std::uint32_t>(product.saturates ? clampedTo(32, true, c) : c);
    }
};

/// The whole matrix, row by row, or for B column by column.
template <class Arithmetic>
std::vector<typename Arithmetic::Value> gather(const Context &context, const Fragment &fragment,
                                               const Slot *slots)
{
    const unsigned width = widthOf(fragment.element);
    const unsigned rows = fragment.rows();
    const unsigned columns = fragment.columns();
    std::vector<typename Arithmetic::Value> matrix(rows * columns);
    for (unsigned index = 0; index < fragment.elementsPerLane(); ++index) {
        const Slot slot = slots[index * width / 32];
        for (unsigned lane = 0; lane < warpSize; ++lane) {
            const std::uint64_t bits = width == 64 ? context.get<std::uint64_t>(slot, lane)
                                                   : context.row(slot)[lane] >> index * width % 32;
            const auto [row, column] = fragment.placeOf(lane, index);
            matrix[fragment.role == MatrixRole::B ? column * rows + row : row * columns + column] =
                Arithmetic::valueOf(fragment.element, bits);
        }
    }
    return matrix;
}

/// Elements are written in order, so the first in a word clears the rest of it.
void writeElement(const Context &context, const Slot *slots, unsigned lane, unsigned index, unsigned width,
                  std::uint64_t bits)
{
    const Slot slot = slots[index * width / 32];
    if (width == 64) {
        context.set(slot, lane, bits);
    } else {
        const unsigned shift = index * width % 32;
        context.row(slot)[lane] = (shift == 0 ? 0 : context.row(slot)[lane]) | bits << shift;
    }
}

template <class Arithmetic>
const Op *multiply(Context &context, const Op &op)
{
    const auto product = std::bit_cast<MmaOperands>(op.mode);
    const auto [m, n, k] = sizesOf(product.shape);
    const auto fragments = product.fragments();
    const Slot *slots = context.kernel->slotLists[op.table].data();
    std::array<std::vector<typename Arithmetic::Value>, 3> matrices;
    for (std::size_t which = 0; which < matrices.size(); ++which) {
        matrices[which] = gather<Arithmetic>(context, fragments[which], slots);
        slots += fragments[which].wordsPerLane();
    }
    const HostRounding rounding(product.rounding);
    const auto &[a, b, c] = matrices;
    const Fragment &result = fragments[3];
    for (unsigned index = 0; index < result.elementsPerLane(); ++index) {
        for (const unsigned lane : LanesOf(context.active)) {
            const auto [row, column] = result.placeOf(lane, index);
            const std::uint64_t bits =
                Arithmetic::dotProduct(product, {&a[row * k], k}, {&b[column * k], k}, c[row * n + column]);
            writeElement(context, slots, lane, index, widthOf(result.element), bits);
        }
    }
    constexpr unsigned termsPerTick = 8;
    context.slice -= static_cast<std::int32_t>(m * n * k / termsPerTick);
    return &op + 1;
}

/// Null if the types do not go together.
Handler handlerFor(MmaOperands product)
{
    const auto isSum = [&](MatrixElement element) {
        return element == F32 || (element == F16 && product.a == F16);
    };
    if (product.a <= TF32) {
        return product.b == product.a && isSum(product.c) && isSum(product.d) ? multiply<TensorArithmetic>
                                                                              : nullptr;
    }
    if (product.a == F64) {
        return product.b == F64 && product.c == F64 && product.d == F64 ? multiply<DoubleArithmetic>
                                                                        : nullptr;
    }
    return product.a >= S8 && widthOf(product.a) == widthOf(product.b) && product.c == S32 && product.d == S32
               ? multiply<IntegerArithmetic>
               : nullptr;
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
    MmaOperands product{*shape, elements[1], elements[2], elements[3], elements[0]};
    product.takesTwoSteps = isWmma && product.a == TF32;
    product.saturates = product.d == S32 && decoder.take("satfinite");
    product.countsDifferences =
        product.a == B1 && decoder.take("popc") && decoder.takeOneOf({"and", "xor"}) == 1;
    if (product.a == F64) {
        product.rounding = static_cast<Rounding>(decoder.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
    }
    return product;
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
    if (!product || !handlerFor(*product)) {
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
    decoder.emitWarpMeeting();
    return decoder.emit({.run = handlerFor(*product),
                         .mode = std::bit_cast<std::uint32_t>(*product),
                         .table = decoder.addSlotList(std::move(slots))});
}

} // namespace warpglass::sim
