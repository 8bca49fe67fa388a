// Eigen is slow to compile, and this keeps it in one small file.

#include "core/runtime/libraries/Matrices.h"

#include <Eigen/Core>

namespace warpglass::runtime {

DenseMatrix productOf(const DenseMatrix &left, const DenseMatrix &right)
{
    const auto viewOf = [](const DenseMatrix &matrix) {
        return Eigen::Map<const Eigen::MatrixXd>(matrix.values.data(), matrix.rows, matrix.columns);
    };
    DenseMatrix product{left.rows, right.columns, std::vector<double>(left.rows * right.columns)};
    Eigen::Map<Eigen::MatrixXd>(product.values.data(), product.rows, product.columns).noalias() =
        viewOf(left) * viewOf(right);
    return product;
}

} // namespace warpglass::runtime
