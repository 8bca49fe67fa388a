#pragma once

#include "core/sim/ops/FloatFormat.h"
#include "core/sim/ops/Fragment.h"

/// D = A × B + C, for every instruction that computes it.
namespace warpglass::sim {

/// How the tensor cores get at a sum of floats.
enum class Summation : std::uint8_t {
    OneStep,
    TwoHalves, ///< `wmma` does tf32 with two instructions, each for half of k.
    AsF16,     ///< `mma` does fp8 with two instructions of f16, for every other pair, and adds C at the end.
    Narrow,    ///< `wgmma` does fp8 with fewer bits.
};

struct ProductForm
{
    MatrixElement a : 4;
    MatrixElement b : 4;
    MatrixElement c : 4;
    MatrixElement d : 4;
    Summation summation : 2;
    Rounding rounding : 2;
    bool saturates : 1;
    bool countsDifferences : 1; ///< `.xor.popc`
    bool isSparse : 1;
    bool isWmma : 1;

    bool isFp8() const { return a >= MatrixElement::E4M3; }

    /// Whether the types go together.
    bool exists() const;
};

struct ProductFactors
{
    MatrixBits a;
    MatrixBits b;
    std::vector<std::uint8_t> sparseColumns; ///< Empty unless A is sparse.
};

/// Replaces C by D. Returns about how many ops would take as long.
std::int32_t multiplyMatrices(ProductForm form, MatrixSizes sizes, const ProductFactors &factors,
                              MatrixBits &sums);

} // namespace warpglass::sim
