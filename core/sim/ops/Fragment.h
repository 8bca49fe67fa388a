#pragma once

#include "core/sim/decode/Decoder.h"

/// How a warp's registers hold the matrices of D = A × B + C.
namespace warpglass::sim {

enum class MatrixElement : std::uint8_t { F16, BF16, TF32, F32, F64, S32, S8, U8, S4, U4, B1, E4M3, E5M2 };

unsigned widthOf(MatrixElement element);

/// Takes the first modifier that names one.
std::optional<MatrixElement> takeMatrixElement(Decoder &decoder);

/// A is m × k, B is k × n, and C and D are m × n.
struct MatrixSizes
{
    unsigned m;
    unsigned n;
    unsigned k;

    bool operator==(const MatrixSizes &) const = default;
};

enum class MatrixShape : std::uint8_t {};

std::optional<MatrixShape> takeMatrixShape(Decoder &decoder);
std::optional<MatrixShape> shapeWith(MatrixSizes sizes);
MatrixSizes sizesOf(MatrixShape shape);

enum class MatrixRole : std::uint8_t { A, B, Accumulator };

struct MatrixPlace
{
    unsigned row;
    unsigned column;
};

constexpr unsigned mostFragmentWords = 16;

/// One matrix, shared out among the lanes. PTX specifies the layouts of `mma`. It leaves those of `wmma`
/// open, but kernels that touch a fragment's elements see them, so they are those of real GPUs too.
struct Fragment
{
    MatrixShape shape;
    MatrixRole role;
    MatrixElement element;

    unsigned rows() const;
    unsigned columns() const;
    unsigned elementsPerLane() const { return rows() * columns() / warpSize; }
    unsigned wordsPerLane() const { return elementsPerLane() * widthOf(element) / 32; }

    /// Whether the hardware has this size of matrix for this element.
    bool exists() const;

    /// Where a lane's element is in the matrix.
    MatrixPlace placeOf(unsigned lane, unsigned index) const;

    MatrixLayout layout(std::string name) const;
};

/// The bits of a matrix's elements, row by row, or for B column by column.
using MatrixBits = std::vector<std::uint64_t>;

/// These move a matrix out of and into the registers of `slots`. An accumulator may have several fragments
/// side by side.
MatrixBits readFragments(const Context &context, const Fragment &fragment, const Slot *slots,
                         unsigned count = 1);
void writeFragments(const Context &context, const Fragment &fragment, const Slot *slots,
                    const MatrixBits &matrix);

/// A sparse A has half of its elements. This gives the column of each, row by row, from the lanes' metadata.
/// `kept` is the fragment of those that it has.
std::vector<std::uint8_t> sparseColumnsOf(const Fragment &kept, const Row &metadata, unsigned selector);

/// Appends the rows of an operand's registers to `slots`. False unless they are `words` rows.
bool addFragmentSlots(Decoder &decoder, std::size_t operand, OperandRole direction, MatrixElement element,
                      unsigned words, std::vector<Slot> &slots);

/// `wmma` gives A and B in f16 eight registers whatever their size, and fills them with copies.
unsigned wmmaWordsOf(const Fragment &fragment);

} // namespace warpglass::sim
