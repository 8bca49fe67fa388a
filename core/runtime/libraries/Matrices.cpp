#include "core/runtime/libraries/Matrices.h"

#include <cmath>
#include <cstring>

namespace warpglass::runtime {
namespace {

/// Calls `visit` with the bytes of each element and with its place in a DenseMatrix.
template <class Visit>
void forEachElement(LibraryMemory &memory, const MatrixOperand &operand, bool isWrite, const Visit &visit)
{
    const auto elementBytes = static_cast<std::int64_t>(sizeOf(operand.type));
    for (std::int64_t column = 0; column < operand.columns && operand.rows > 0; ++column) {
        const std::int64_t steps = operand.leading >= 0 ? column : column - (operand.columns - 1);
        const auto start =
            reinterpret_cast<std::uint64_t>(operand.pointer) + steps * operand.leading * elementBytes;
        std::byte *bytes = memory.access(std::bit_cast<const void *>(start), operand.rows * elementBytes,
                                         isWrite, operand.role);
        for (std::int64_t row = 0; bytes != nullptr && row < operand.rows; ++row) {
            visit(bytes + row * elementBytes,
                  operand.isTransposed ? column + row * operand.columns : row + column * operand.rows);
        }
    }
}

} // namespace

DenseMatrix loadMatrix(LibraryMemory &memory, const MatrixOperand &operand)
{
    DenseMatrix matrix{operand.rows, operand.columns, std::vector<double>(operand.rows * operand.columns)};
    if (operand.isTransposed) {
        std::swap(matrix.rows, matrix.columns);
    }
    forEachElement(memory, operand, false, [&](const std::byte *bytes, std::int64_t place) {
        matrix.values[place] = loadNumber(operand.type, bytes);
    });
    return matrix;
}

void storeMatrix(LibraryMemory &memory, const MatrixOperand &operand, const DenseMatrix &matrix)
{
    forEachElement(memory, operand, true, [&](std::byte *bytes, std::int64_t place) {
        storeScalar(operand.type, matrix.values[place], bytes);
    });
}

void storeScalar(ScalarKind type, double value, std::byte *bytes)
{
    if (type == ScalarKind::Float) {
        const auto single = static_cast<float>(value);
        std::memcpy(bytes, &single, sizeof single);
    } else if (!isFloating(type)) {
        const std::int64_t whole = std::llrint(value);
        std::memcpy(bytes, &whole, sizeOf(type));
    } else if (!storeNumber(type, value, bytes)) {
        std::ignore = storeNumber(type, std::copysign(std::abs(value) > 1 ? HUGE_VAL : 0, value), bytes);
    }
}

} // namespace warpglass::runtime
