// cuBLAS's gemv, geam and gemms, for real types.

#include "core/runtime/libraries/Blas.h"

#include <library_types.h>

#include <cstring>

namespace warpglass::runtime {
namespace {

/// A matrix as a call gives it.
struct GivenMatrix
{
    const void *pointer = nullptr;
    ScalarKind type = ScalarKind::Float;
    int leading = 0;
    int operation = 0;       ///< CUBLAS_OP_N is 0, and the others transpose a real matrix.
    std::int64_t stride = 0; ///< From one matrix of a batch to the next, in elements.
};

/// C = alpha * op(A) * op(B) + beta * C, for each of a batch.
struct GemmCall
{
    int m = 0;
    int n = 0;
    int k = 0;
    ScalarKind scalarType = ScalarKind::Float;
    const void *alpha = nullptr;
    const void *beta = nullptr;

    ApiResult<> checkScalars() const
    {
        return checkGiven(alpha != nullptr ? beta : nullptr, "Alpha or beta");
    }
};

struct GivenMatrices
{
    GivenMatrix a;
    GivenMatrix b;
    GivenMatrix c;
};

struct GemmBatch
{
    int count = 1;
    bool takesPointerLists = false; ///< Each matrix's pointer is to the device's list of its batch.
};

/// `rows` and `columns` are those of op(matrix).
ApiResult<MatrixOperand> operandOf(std::string_view role, const GivenMatrix &matrix, int rows, int columns)
{
    const bool isTransposed = matrix.operation != 0;
    const MatrixOperand operand{role,
                                matrix.pointer,
                                matrix.type,
                                isTransposed ? columns : rows,
                                isTransposed ? rows : columns,
                                matrix.leading,
                                isTransposed};
    if (rows < 0 || columns < 0) {
        return fail(cudaErrorInvalidValue, "A size is negative.");
    }
    if (operand.leading < std::max<std::int64_t>(operand.rows, 1)) {
        return fail(
            cudaErrorInvalidValue,
            fmt::format("The leading dimension of `{}` is {}, but it has {} rows.", role, operand.leading,
                        operand.rows),
            "cuBLAS stores matrices by columns, so that is the distance from one column to the next.");
    }
    return operand;
}

/// A is m by `columnsOfA`, B is `rowsOfB` by n, and C is m by n.
ApiResult<std::array<MatrixOperand, 3>> operandsOf(const GemmCall &call, const GivenMatrices &given,
                                                   int columnsOfA, int rowsOfB)
{
    const auto a = operandOf("A", given.a, call.m, columnsOfA);
    WARPGLASS_TRY(a);
    const auto b = operandOf("B", given.b, rowsOfB, call.n);
    WARPGLASS_TRY(b);
    const auto c = operandOf("C", given.c, call.m, call.n);
    WARPGLASS_TRY(c);
    return std::array{*a, *b, *c};
}

MatrixOperand memberOfBatch(LibraryMemory &memory, MatrixOperand operand, const GivenMatrix &given, int index,
                            bool isListed)
{
    const std::uint64_t step = isListed ? sizeof(void *) : given.stride * sizeOf(given.type);
    operand.pointer =
        std::bit_cast<const void *>(reinterpret_cast<std::uint64_t>(operand.pointer) + index * step);
    if (const std::byte *entry =
            isListed ? memory.access(operand.pointer, step, false, operand.role) : nullptr) {
        std::memcpy(static_cast<void *>(&operand.pointer), entry, step);
    }
    return operand;
}

DenseMatrix zerosLike(const MatrixOperand &operand)
{
    return {operand.rows, operand.columns, std::vector<double>(operand.rows * operand.columns)};
}

BlasStatus gemm(const char *function, BlasContext *handle, const GemmCall &call, const GivenMatrices &given,
                GemmBatch batch = {})
{
    return enterBlas(function, handle, [&](Runtime &runtime, BlasContext &context) -> ApiResult<> {
        WARPGLASS_TRY(call.checkScalars());
        const auto operands = operandsOf(call, given, call.k, call.k);
        WARPGLASS_TRY(operands);
        const BlasScalar alpha(context, call.alpha, call.scalarType, "alpha");
        const BlasScalar beta(context, call.beta, call.scalarType, "beta");
        return submitBlas(runtime, context, [=](LibraryMemory &memory) {
            const auto &[a, b, c] = *operands;
            for (int index = 0; index < batch.count; ++index) {
                const auto member = [&](const MatrixOperand &operand, const GivenMatrix &matrix) {
                    return memberOfBatch(memory, operand, matrix, index, batch.takesPointerLists);
                };
                memory.addMultiplyAdds(static_cast<double>(call.m) * call.n * call.k, a.type);
                const MatrixOperand target = member(c, given.c);
                const double factor = alpha.value(memory);
                DenseMatrix product = factor != 0 ? productOf(loadMatrix(memory, member(a, given.a)),
                                                              loadMatrix(memory, member(b, given.b)))
                                                  : zerosLike(target);
                storeSum(memory, target, factor, std::move(product), beta.value(memory), target);
            }
        });
    });
}

/// Its m and n are those of the matrix as it is stored.
BlasStatus gemv(const char *function, BlasContext *handle, const GemmCall &call, const GivenMatrices &given)
{
    return enterBlas(function, handle, [&](Runtime &runtime, BlasContext &context) -> ApiResult<> {
        WARPGLASS_TRY(call.checkScalars());
        const auto [rows, columns] =
            given.a.operation != 0 ? std::pair(call.n, call.m) : std::pair(call.m, call.n);
        const auto a = operandOf("A", given.a, rows, columns);
        WARPGLASS_TRY(a);
        MatrixOperand x = vectorOperand("x", given.b.pointer, call.scalarType, columns, given.b.leading);
        x.isTransposed = true;
        const MatrixOperand y = vectorOperand("y", given.c.pointer, call.scalarType, rows, given.c.leading);
        const BlasScalar alpha(context, call.alpha, call.scalarType, "alpha");
        const BlasScalar beta(context, call.beta, call.scalarType, "beta");
        return submitBlas(runtime, context, [=](LibraryMemory &memory) {
            const double factor = alpha.value(memory);
            DenseMatrix product =
                factor != 0 ? productOf(loadMatrix(memory, *a), loadMatrix(memory, x)) : zerosLike(y);
            storeSum(memory, y, factor, std::move(product), beta.value(memory), y);
        });
    });
}

/// C = alpha * op(A) + beta * op(B).
BlasStatus geam(const char *function, BlasContext *handle, const GemmCall &call, const GivenMatrices &given)
{
    return enterBlas(function, handle, [&](Runtime &runtime, BlasContext &context) -> ApiResult<> {
        const auto operands = operandsOf(call, given, call.n, call.m);
        WARPGLASS_TRY(operands);
        const BlasScalar alpha(context, call.alpha, call.scalarType, "alpha");
        const BlasScalar beta(context, call.beta, call.scalarType, "beta");
        return submitBlas(runtime, context, [=](LibraryMemory &memory) {
            const double factor = alpha.value(memory);
            const auto &[a, b, c] = *operands;
            storeSum(memory, c, factor, factor != 0 ? loadMatrix(memory, a) : zerosLike(c),
                     beta.value(memory), b);
        });
    });
}

ScalarKind typeNamed(const char *function, cudaDataType type)
{
    const std::map<cudaDataType, ScalarKind> kinds{
        {CUDA_R_16F, ScalarKind::Half},  {CUDA_R_16BF, ScalarKind::BFloat16},
        {CUDA_R_32F, ScalarKind::Float}, {CUDA_R_64F, ScalarKind::Double},
        {CUDA_R_8I, ScalarKind::Int8},   {CUDA_R_32I, ScalarKind::Int32}};
    if (!kinds.contains(type)) {
        ApiCall(function).runtime().refuse(
            {ErrorCode::Unsupported,
             fmt::format("The program calls {} with a type that the simulator lacks.", function),
             "Run it on a GPU, with --device."});
    }
    return kinds.at(type);
}

/// The type of alpha and beta, by the number of a cublasComputeType_t.
ScalarKind scalarTypeFor(int computeType)
{
    switch (computeType) {
    case 64: // CUBLAS_COMPUTE_16F, and its pedantic twin.
    case 65:
        return ScalarKind::Half;
    case 70: // CUBLAS_COMPUTE_64F
    case 71:
        return ScalarKind::Double;
    case 72: // CUBLAS_COMPUTE_32I
    case 73:
        return ScalarKind::Int32;
    default:
        return ScalarKind::Float;
    }
}

} // namespace

// `P` is the letter of the type. The gemm of halves has no version in its name.
#define WARPGLASS_BLAS_GEMMS(type, P, version)                                                               \
    WARPGLASS_EXPORTED BlasStatus cublas##P##gemm##version(                                                  \
        BlasContext *handle, int opA, int opB, int m, int n, int k, const void *alpha, const void *a,        \
        int lda, const void *b, int ldb, const void *beta, void *c, int ldc)                                 \
    {                                                                                                        \
        return gemm(__func__, handle, {m, n, k, type, alpha, beta},                                          \
                    {{a, type, lda, opA}, {b, type, ldb, opB}, {c, type, ldc}});                             \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##gemmBatched(                                                    \
        BlasContext *handle, int opA, int opB, int m, int n, int k, const void *alpha, const void *a,        \
        int lda, const void *b, int ldb, const void *beta, void *c, int ldc, int count)                      \
    {                                                                                                        \
        return gemm(__func__, handle, {m, n, k, type, alpha, beta},                                          \
                    {{a, type, lda, opA}, {b, type, ldb, opB}, {c, type, ldc}}, {count, true});              \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##gemmStridedBatched(                                             \
        BlasContext *handle, int opA, int opB, int m, int n, int k, const void *alpha, const void *a,        \
        int lda, long long strideA, const void *b, int ldb, long long strideB, const void *beta, void *c,    \
        int ldc, long long strideC, int count)                                                               \
    {                                                                                                        \
        return gemm(                                                                                         \
            __func__, handle, {m, n, k, type, alpha, beta},                                                  \
            {{a, type, lda, opA, strideA}, {b, type, ldb, opB, strideB}, {c, type, ldc, 0, strideC}},        \
            {count});                                                                                        \
    }

#define WARPGLASS_BLAS_GEMV_AND_GEAM(type, P)                                                                \
    WARPGLASS_EXPORTED BlasStatus cublas##P##gemv_v2(                                                        \
        BlasContext *handle, int opA, int m, int n, const void *alpha, const void *a, int lda,               \
        const void *x, int incx, const void *beta, void *y, int incy)                                        \
    {                                                                                                        \
        return gemv(__func__, handle, {m, n, 0, type, alpha, beta},                                          \
                    {{a, type, lda, opA}, {x, type, incx}, {y, type, incy}});                                \
    }                                                                                                        \
    WARPGLASS_EXPORTED BlasStatus cublas##P##geam(                                                           \
        BlasContext *handle, int opA, int opB, int m, int n, const void *alpha, const void *a, int lda,      \
        const void *beta, const void *b, int ldb, void *c, int ldc)                                          \
    {                                                                                                        \
        return geam(__func__, handle, {m, n, 0, type, alpha, beta},                                          \
                    {{a, type, lda, opA}, {b, type, ldb, opB}, {c, type, ldc}});                             \
    }

WARPGLASS_BLAS_GEMMS(ScalarKind::Float, S, _v2)
WARPGLASS_BLAS_GEMMS(ScalarKind::Double, D, _v2)
WARPGLASS_BLAS_GEMMS(ScalarKind::Half, H, )
WARPGLASS_BLAS_GEMV_AND_GEAM(ScalarKind::Float, S)
WARPGLASS_BLAS_GEMV_AND_GEAM(ScalarKind::Double, D)

WARPGLASS_EXPORTED BlasStatus cublasGemmEx(BlasContext *handle, int opA, int opB, int m, int n, int k,
                                           const void *alpha, const void *a, cudaDataType typeA, int lda,
                                           const void *b, cudaDataType typeB, int ldb, const void *beta,
                                           void *c, cudaDataType typeC, int ldc, int computeType,
                                           int /*algorithm*/)
{
    return gemm(__func__, handle, {m, n, k, scalarTypeFor(computeType), alpha, beta},
                {{a, typeNamed(__func__, typeA), lda, opA},
                 {b, typeNamed(__func__, typeB), ldb, opB},
                 {c, typeNamed(__func__, typeC), ldc}});
}

WARPGLASS_EXPORTED BlasStatus cublasSgemmEx(BlasContext *handle, int opA, int opB, int m, int n, int k,
                                            const void *alpha, const void *a, cudaDataType typeA, int lda,
                                            const void *b, cudaDataType typeB, int ldb, const void *beta,
                                            void *c, cudaDataType typeC, int ldc)
{
    return gemm(__func__, handle, {m, n, k, ScalarKind::Float, alpha, beta},
                {{a, typeNamed(__func__, typeA), lda, opA},
                 {b, typeNamed(__func__, typeB), ldb, opB},
                 {c, typeNamed(__func__, typeC), ldc}});
}

WARPGLASS_EXPORTED BlasStatus cublasGemmStridedBatchedEx(BlasContext *handle, int opA, int opB, int m, int n,
                                                         int k, const void *alpha, const void *a,
                                                         cudaDataType typeA, int lda, long long strideA,
                                                         const void *b, cudaDataType typeB, int ldb,
                                                         long long strideB, const void *beta, void *c,
                                                         cudaDataType typeC, int ldc, long long strideC,
                                                         int count, int computeType, int /*algorithm*/)
{
    return gemm(__func__, handle, {m, n, k, scalarTypeFor(computeType), alpha, beta},
                {{a, typeNamed(__func__, typeA), lda, opA, strideA},
                 {b, typeNamed(__func__, typeB), ldb, opB, strideB},
                 {c, typeNamed(__func__, typeC), ldc, 0, strideC}},
                {count});
}

WARPGLASS_EXPORTED BlasStatus cublasGemmBatchedEx(BlasContext *handle, int opA, int opB, int m, int n, int k,
                                                  const void *alpha, const void *a, cudaDataType typeA,
                                                  int lda, const void *b, cudaDataType typeB, int ldb,
                                                  const void *beta, void *c, cudaDataType typeC, int ldc,
                                                  int count, int computeType, int /*algorithm*/)
{
    return gemm(__func__, handle, {m, n, k, scalarTypeFor(computeType), alpha, beta},
                {{a, typeNamed(__func__, typeA), lda, opA},
                 {b, typeNamed(__func__, typeB), ldb, opB},
                 {c, typeNamed(__func__, typeC), ldc}},
                {count, true});
}

} // namespace warpglass::runtime
