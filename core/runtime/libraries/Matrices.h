#pragma once

#include "core/runtime/libraries/LibraryMemory.h"

/// cuBLAS's arithmetic. All types are worked in doubles and rounded once, so the last bits may differ from a
/// GPU's.
namespace warpglass::runtime {

/// A matrix in device memory, by columns. A vector is one row, whose increment is the leading dimension.
struct MatrixOperand
{
    std::string_view role;
    const void *pointer = nullptr;
    ScalarKind type = ScalarKind::Float;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t leading = 0;  ///< From one column to the next, in elements. A negative one goes backwards.
    bool isTransposed = false; ///< It counts as its transpose.
};

/// By columns.
struct DenseMatrix
{
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<double> values;
};

/// Zeros after a fault.
DenseMatrix loadMatrix(LibraryMemory &memory, const MatrixOperand &operand);
void storeMatrix(LibraryMemory &memory, const MatrixOperand &operand, const DenseMatrix &matrix);

/// Rounds to the nearest, and overflows as a GPU does.
void storeScalar(ScalarKind type, double value, std::byte *bytes);

DenseMatrix productOf(const DenseMatrix &left, const DenseMatrix &right);

} // namespace warpglass::runtime
