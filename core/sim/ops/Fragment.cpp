#include "core/sim/ops/Fragment.h"

#include "core/base/Containers.h"
#include "core/sim/decode/Syntax.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

constexpr auto shapes = std::to_array<MatrixSizes>({
    {8, 8, 4},
    {8, 8, 16},
    {8, 8, 32},
    {8, 8, 128},
    {16, 8, 4},
    {16, 8, 8},
    {16, 8, 16},
    {16, 8, 32},
    {16, 8, 64},
    {16, 8, 128},
    {16, 8, 256},
    {16, 16, 8},
    {16, 16, 16},
    {32, 8, 16},
    {8, 32, 16},
});

// The hardware multiplies a left matrix of 16 or 8 rows by a right one of 8 columns. Larger shapes are made
// of such tiles. Each group of four lanes shares a row of the left matrix, and a column of the right one.
constexpr unsigned groups = 8;
constexpr unsigned lanesPerGroup = 4;

/// The place of an element of a left matrix, or of a right one that is transposed.
MatrixPlace factorPlace(unsigned lane, unsigned index, unsigned perRegister, unsigned tileRows,
                        unsigned depth)
{
    const unsigned perTile = tileRows * depth / warpSize;
    const unsigned reg = index % perTile / perRegister;
    const unsigned bands = tileRows / groups;
    return {index / perTile * tileRows + reg % bands * groups + lane / lanesPerGroup,
            (reg / bands * lanesPerGroup + lane % lanesPerGroup) * perRegister + index % perRegister};
}

/// Each lane has two neighbours of every 8 × 8 square, and the squares go down first.
MatrixPlace sumPlace(unsigned lane, unsigned index, unsigned rows)
{
    const unsigned square = index / 2;
    const unsigned bands = rows / groups;
    return {square % bands * groups + lane / lanesPerGroup,
            square / bands * groups + lane % lanesPerGroup * 2 + index % 2};
}

MatrixPlace transposed(MatrixPlace place)
{
    return {place.column, place.row};
}

} // namespace

unsigned widthOf(MatrixElement element)
{
    constexpr std::array widths{16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1, 8, 8};
    return widths[static_cast<std::size_t>(element)];
}

std::optional<MatrixElement> takeMatrixElement(Decoder &decoder)
{
    const auto choice = decoder.takeOneOf(
        {"f16", "bf16", "tf32", "f32", "f64", "s32", "s8", "u8", "s4", "u4", "b1", "e4m3", "e5m2"});
    return choice ? std::optional(static_cast<MatrixElement>(*choice)) : std::nullopt;
}

std::optional<MatrixShape> takeMatrixShape(Decoder &decoder)
{
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (decoder.take(fmt::format("m{}n{}k{}", shapes[index].m, shapes[index].n, shapes[index].k))) {
            return static_cast<MatrixShape>(index);
        }
    }
    return std::nullopt;
}

std::optional<MatrixShape> shapeWith(MatrixSizes sizes)
{
    const auto *found = std::ranges::find(shapes, sizes);
    return found != shapes.end() ? std::optional(static_cast<MatrixShape>(found - shapes.begin()))
                                 : std::nullopt;
}

MatrixSizes sizesOf(MatrixShape shape)
{
    return shapes[static_cast<std::size_t>(shape)];
}

unsigned Fragment::rows() const
{
    return role == MatrixRole::B ? sizesOf(shape).k : sizesOf(shape).m;
}

unsigned Fragment::columns() const
{
    return role == MatrixRole::A ? sizesOf(shape).k : sizesOf(shape).n;
}

bool Fragment::exists() const
{
    const unsigned width = widthOf(element);
    if (role == MatrixRole::Accumulator) {
        return width >= 16 && wordsPerLane() <= mostFragmentWords;
    }
    return sizesOf(shape).k * width % (lanesPerGroup * 32) == 0 && wordsPerLane() <= mostFragmentWords;
}

MatrixPlace Fragment::placeOf(unsigned lane, unsigned index) const
{
    // A wide product is computed as its transpose, with B on the left.
    const auto [m, n, k] = sizesOf(shape);
    const bool isSwapped = n > m;
    if (role == MatrixRole::Accumulator) {
        return isSwapped ? transposed(sumPlace(lane, index, n)) : sumPlace(lane, index, m);
    }
    const bool isLeft = (role == MatrixRole::A) != isSwapped;
    const unsigned tileRows = isLeft ? std::min(std::max(m, n), 16U) : groups;
    const MatrixPlace place = factorPlace(lane, index, std::max(32 / widthOf(element), 1U), tileRows, k);
    return role == MatrixRole::A ? place : transposed(place);
}

MatrixLayout Fragment::layout(std::string name) const
{
    MatrixLayout layout{MatrixLayout::Kind::Fragment, std::move(name), rows(), columns()};
    layout.places.resize(rows() * columns());
    for (std::uint32_t place = 0; place < layout.places.size(); ++place) {
        const auto [row, column] = placeOf(place / elementsPerLane(), place % elementsPerLane());
        layout.places[row * columns() + column] = place;
    }
    return layout;
}

MatrixBits readFragments(const Context &context, const Fragment &fragment, const Slot *slots, unsigned count)
{
    const unsigned width = widthOf(fragment.element);
    const unsigned rows = fragment.rows();
    const unsigned columns = fragment.columns() * count;
    MatrixBits matrix(rows * columns);
    for (unsigned index = 0; index < matrix.size() / warpSize; ++index) {
        const Slot slot = slots[index * width / 32];
        for (unsigned lane = 0; lane < warpSize; ++lane) {
            const auto [row, column] = fragment.placeOf(lane, index);
            matrix[fragment.role == MatrixRole::B ? column * rows + row : row * columns + column] =
                width == 64 ? context.get<std::uint64_t>(slot, lane)
                            : context.row(slot)[lane] >> index * width % 32;
        }
    }
    return matrix;
}

/// Elements are written in order, so the first in a word clears the rest of it.
void writeFragments(const Context &context, const Fragment &fragment, const Slot *slots,
                    const MatrixBits &matrix)
{
    const unsigned width = widthOf(fragment.element);
    const std::size_t columns = matrix.size() / fragment.rows();
    for (unsigned index = 0; index < matrix.size() / warpSize; ++index) {
        const Slot slot = slots[index * width / 32];
        const unsigned shift = index * width % 32;
        for (const unsigned lane : LanesOf(context.active)) {
            const auto [row, column] = fragment.placeOf(lane, index);
            const std::uint64_t bits = matrix[row * columns + column];
            if (width == 64) {
                context.set(slot, lane, bits);
            } else {
                context.row(slot)[lane] = (shift == 0 ? 0 : context.row(slot)[lane]) | bits << shift;
            }
        }
    }
}

/// Two bits place each unit among four. A unit is an element, a pair of those of 4 bits, or half of a tf32.
/// The lanes that share two rows have their bits, in turns of 16 for wide elements and of 32 for narrow ones.
std::vector<std::uint8_t> sparseColumnsOf(const Fragment &kept, const Row &metadata, unsigned selector)
{
    const unsigned width = widthOf(kept.element);
    const unsigned unitBits = std::clamp(width, 8U, 16U);
    const unsigned lanesOfRows = kept.columns() * width / unitBits / 8;
    std::vector<std::uint8_t> columns;
    for (unsigned row = 0; row < kept.rows(); ++row) {
        for (unsigned bit = 0; bit < kept.columns() * width; bit += width) {
            const unsigned unit = bit / unitBits;
            const unsigned turn = unitBits == 16 ? unit / 8 : row / groups + unit / 16 * 2;
            const unsigned shift = unitBits == 16 ? unit % 8 * 2 + row / groups * 16 : unit % 16 * 2;
            const unsigned lane =
                row % groups * lanesPerGroup + (selector * lanesOfRows + turn) % lanesPerGroup;
            const unsigned place = unit / 2 * 4 + (metadata[lane] >> shift & 3);
            columns.push_back((place * unitBits + bit % unitBits) / width);
        }
    }
    return columns;
}

bool addFragmentSlots(Decoder &decoder, std::size_t operand, OperandRole direction, MatrixElement element,
                      unsigned words, std::vector<Slot> &slots)
{
    const DataType type = element == MatrixElement::F64 ? DataType::F64 : DataType::F32;
    const std::vector<Slot> rows = decoder.itemRows(operand, type, direction);
    appendTo(slots, rows);
    return rows.size() == words;
}

unsigned wmmaWordsOf(const Fragment &fragment)
{
    return fragment.element == MatrixElement::F16 && fragment.role != MatrixRole::Accumulator
               ? 8
               : fragment.wordsPerLane();
}

} // namespace warpglass::sim
