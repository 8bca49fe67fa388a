// cuBLAS's level 1, for floats and doubles.

#include "core/runtime/libraries/Blas.h"

#include <cmath>
#include <numeric>

namespace warpglass::runtime {
namespace {

using Values = std::vector<double>;

/// A vector as a call gives it.
struct GivenVector
{
    const void *pointer = nullptr;
    int step = 1;
};

/// A function of one vector takes a step that is not positive for no elements.
MatrixOperand soleOperand(GivenVector x, ScalarKind type, int length)
{
    return vectorOperand("x", x.pointer, type, x.step > 0 ? length : 0, x.step);
}

/// A result for the host is waited for.
BlasStatus reduce(const char *function, BlasContext *handle, void *result, ScalarKind type,
                  const std::function<double(LibraryMemory &)> &compute)
{
    return enterBlas(function, handle, [&](Runtime &runtime, BlasContext &context) -> ApiResult<> {
        WARPGLASS_TRY(checkTarget(result));
        const bool isOnDevice = context.hasScalarsOnDevice();
        WARPGLASS_TRY(submitBlas(runtime, context, [=, &runtime](LibraryMemory &memory) {
            const double value = compute(memory);
            if (isOnDevice) {
                storeMatrix(memory, vectorOperand("result", result, type, 1, 1), {1, 1, {value}});
            } else {
                storeScalar(type, value, static_cast<std::byte *>(result));
                runtime.habits.collected();
            }
        }));
        return isOnDevice ? ApiResult<>() : runtime.waitForStream(context.stream);
    });
}

BlasStatus reduceOne(const char *function, BlasContext *handle, const MatrixOperand &x, void *result,
                     ScalarKind type, double (*fold)(const Values &))
{
    return reduce(function, handle, result, type,
                  [=](LibraryMemory &memory) { return fold(loadMatrix(memory, x).values); });
}

double normOf(const Values &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double value) { return std::hypot(sum, value); });
}

double sumOfMagnitudes(const Values &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double value) { return sum + std::abs(value); });
}

/// From 1, and 0 if there are none.
template <class Order>
double placeOfExtreme(const Values &values)
{
    const auto found =
        std::ranges::max_element(values, Order(), [](double value) { return std::abs(value); });
    return values.empty() ? 0 : static_cast<double>(found - values.begin() + 1);
}

BlasStatus dot(const char *function, BlasContext *handle, ScalarKind type, int length, GivenVector x,
               GivenVector y, void *result)
{
    return reduce(function, handle, result, type, [=](LibraryMemory &memory) {
        const Values left = loadMatrix(memory, vectorOperand("x", x.pointer, type, length, x.step)).values;
        const Values right = loadMatrix(memory, vectorOperand("y", y.pointer, type, length, y.step)).values;
        return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
    });
}

/// y = alpha * x + beta * y, where alpha is 1 if the function takes none.
BlasStatus combine(const char *function, BlasContext *handle, std::optional<const void *> alpha,
                   const MatrixOperand &x, double beta, const MatrixOperand &y)
{
    return enterBlas(function, handle, [&](Runtime &runtime, BlasContext &context) -> ApiResult<> {
        std::optional<BlasScalar> factor;
        if (alpha) {
            WARPGLASS_TRY(checkGiven(*alpha, "Alpha"));
            factor.emplace(context, *alpha, x.type, "alpha");
        }
        return submitBlas(runtime, context, [=](LibraryMemory &memory) {
            storeSum(memory, y, factor ? factor->value(memory) : 1, loadMatrix(memory, x), beta, y);
        });
    });
}

} // namespace

// `P` is the letter of the type, and `p` the same in lower case.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPGLASS_BLAS_LEVEL_1(T, P, p)                                                                      \
    WARPGLASS_EXPORTED BlasStatus cublas##P##axpy_v2(BlasContext *handle, int n, const T *alpha, const T *x, \
                                                     int incx, T *y, int incy)                               \
    {                                                                                                        \
        return combine(__func__, handle, alpha, vectorOperand("x", x, blasTypeOf<T>, n, incx), 1,            \
                       vectorOperand("y", y, blasTypeOf<T>, n, incy));                                       \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##copy_v2(BlasContext *handle, int n, const T *x, int incx, T *y, \
                                                     int incy)                                               \
    {                                                                                                        \
        return combine(__func__, handle, std::nullopt, vectorOperand("x", x, blasTypeOf<T>, n, incx), 0,     \
                       vectorOperand("y", y, blasTypeOf<T>, n, incy));                                       \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##scal_v2(BlasContext *handle, int n, const T *alpha, T *x,       \
                                                     int incx)                                               \
    {                                                                                                        \
        const MatrixOperand operand = soleOperand({x, incx}, blasTypeOf<T>, n);                              \
        return combine(__func__, handle, alpha, operand, 0, operand);                                        \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##dot_v2(BlasContext *handle, int n, const T *x, int incx,        \
                                                    const T *y, int incy, T *result)                         \
    {                                                                                                        \
        return dot(__func__, handle, blasTypeOf<T>, n, {x, incx}, {y, incy}, result);                        \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##nrm2_v2(BlasContext *handle, int n, const T *x, int incx,       \
                                                     T *result)                                              \
    {                                                                                                        \
        return reduceOne(__func__, handle, soleOperand({x, incx}, blasTypeOf<T>, n), result, blasTypeOf<T>,  \
                         normOf);                                                                            \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##asum_v2(BlasContext *handle, int n, const T *x, int incx,       \
                                                     T *result)                                              \
    {                                                                                                        \
        return reduceOne(__func__, handle, soleOperand({x, incx}, blasTypeOf<T>, n), result, blasTypeOf<T>,  \
                         sumOfMagnitudes);                                                                   \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublasI##p##amax_v2(BlasContext *handle, int n, const T *x, int incx,      \
                                                      int *result)                                           \
    {                                                                                                        \
        return reduceOne(__func__, handle, soleOperand({x, incx}, blasTypeOf<T>, n), result,                 \
                         ScalarKind::Int32, placeOfExtreme<std::less<>>);                                    \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublasI##p##amin_v2(BlasContext *handle, int n, const T *x, int incx,      \
                                                      int *result)                                           \
    {                                                                                                        \
        return reduceOne(__func__, handle, soleOperand({x, incx}, blasTypeOf<T>, n), result,                 \
                         ScalarKind::Int32, placeOfExtreme<std::greater<>>);                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS_LEVEL_1(float, S, s)
WARPGLASS_BLAS_LEVEL_1(double, D, d)

} // namespace warpglass::runtime
