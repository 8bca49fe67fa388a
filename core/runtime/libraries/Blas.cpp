// cuBLAS's handles and its copies.

#include "core/runtime/libraries/Blas.h"

#include "core/runtime/Transfers.h"

namespace warpglass::runtime {
namespace {

struct StatusWords
{
    int status = 0;
    const char *name = nullptr;
    const char *text = nullptr;
};

constexpr auto statusWords = std::to_array<StatusWords>({
    {0, "CUBLAS_STATUS_SUCCESS", "success"},
    {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {7, "CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function"},
    {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
});

StatusWords wordsOf(BlasStatus status)
{
    const auto found = std::ranges::find(statusWords, static_cast<int>(status), &StatusWords::status);
    return found != statusWords.end() ? *found : StatusWords{0, "<unknown>", "<unknown>"};
}

/// The program's source has the name without its version. It lasts, as the name of a call must.
const char *plainNameOf(Runtime &runtime, std::string_view function)
{
    return runtime.libraries.names.emplace(function.substr(0, function.find("_v2"))).first->c_str();
}

BlasStatus concludeBlas(const ApiCall &call, const ApiResult<> &result, BlasStatus failure)
{
    if (!result) {
        call.report(result.error(), wordsOf(failure).name);
    }
    return result ? BlasStatus::Success : failure;
}

/// A column of `width` bytes at each `pitch`.
struct BlasCopy
{
    int width = 0;
    int height = 0;
    int elementBytes = 0;
    TransferSide source;
    TransferSide target;
};

BlasStatus enterBlasCopy(const char *function, BlasCopy request, cudaMemcpyKind kind, AsyncStream stream = {})
{
    const ApiCall call(function);
    if (request.width < 0 || request.height < 0 || request.elementBytes <= 0
        || std::min(static_cast<int>(request.source.pitch), static_cast<int>(request.target.pitch)) <= 0) {
        return concludeBlas(
            call, fail(cudaErrorInvalidValue, "A size is negative, or an increment is not positive."),
            BlasStatus::InvalidValue);
    }
    request.source.pitch *= request.elementBytes;
    request.target.pitch *= request.elementBytes;
    cudaExtent extent{static_cast<std::size_t>(request.width) * request.elementBytes,
                      static_cast<std::size_t>(request.height), 1};
    if (request.source.pitch == extent.width && request.target.pitch == extent.width) {
        extent = {extent.width * extent.height, 1, 1};
    }
    return concludeBlas(call, copy(call.runtime(), {request.target, request.source, extent, kind}, stream),
                        BlasStatus::MappingError);
}

BlasCopy vectorCopy(int length, int elementBytes, const void *source, int sourceStep, void *target,
                    int targetStep)
{
    return {1,
            length,
            elementBytes,
            {source, 2, static_cast<std::size_t>(sourceStep)},
            {target, 4, static_cast<std::size_t>(targetStep)}};
}

BlasCopy matrixCopy(int rows, int columns, int elementBytes, const void *source, int sourceLeading,
                    void *target, int targetLeading)
{
    return {rows,
            columns,
            elementBytes,
            {source, 3, static_cast<std::size_t>(sourceLeading)},
            {target, 5, static_cast<std::size_t>(targetLeading)}};
}

template <class T>
BlasStatus setOption(const char *function, BlasContext *handle, T BlasContext::*option, T value)
{
    return enterBlas(function, handle,
                     [&](Runtime &, BlasContext &context) { return give(&(context.*option), value); });
}

template <class T>
BlasStatus getOption(const char *function, BlasContext *handle, T BlasContext::*option, T *value)
{
    return enterBlas(function, handle,
                     [&](Runtime &, BlasContext &context) { return give(value, context.*option); });
}

} // namespace

BlasStatus enterBlas(const char *function, BlasContext *handle,
                     const std::function<ApiResult<>(Runtime &, BlasContext &)> &body)
{
    const ApiCall call(function);
    Runtime &runtime = call.runtime();
    runtime.beginCall(plainNameOf(runtime, function), runtime.device());
    const auto context = runtime.libraries.blasContexts.find(handle);
    if (!context) {
        return concludeBlas(call, fail(context.error()), BlasStatus::NotInitialized);
    }
    const ApiResult<> result = body(runtime, **context);
    return concludeBlas(call, result,
                        result || result.error().code == cudaErrorInvalidValue ? BlasStatus::InvalidValue
                                                                               : BlasStatus::ExecutionFailed);
}

BlasScalar::BlasScalar(const BlasContext &context, const void *pointer, ScalarKind type,
                       std::string_view role)
    : m_operand(vectorOperand(role, pointer, type, 1, 1))
    , m_known(context.hasScalarsOnDevice()
                  ? std::nullopt
                  : std::optional(loadNumber(type, static_cast<const std::byte *>(pointer))))
{}

double BlasScalar::value(LibraryMemory &memory) const
{
    return m_known ? *m_known : loadMatrix(memory, m_operand).values.front();
}

ApiResult<> submitBlas(Runtime &runtime, const BlasContext &context,
                       std::function<void(LibraryMemory &)> work)
{
    const auto perform = [&runtime, work = std::move(work)](OperationContext &operation) {
        LibraryMemory memory(runtime, operation);
        work(memory);
    };
    return runtime.submit(context.stream,
                          {.kind = CallKind::Library, .call = &runtime.call(), .perform = perform});
}

void storeSum(LibraryMemory &memory, const MatrixOperand &target, double alpha, DenseMatrix term, double beta,
              const MatrixOperand &addend)
{
    const std::vector<double> added =
        beta != 0 ? loadMatrix(memory, addend).values : std::vector<double>(term.values.size());
    std::ranges::transform(term.values, added, term.values.begin(),
                           [=](double one, double other) { return alpha * one + beta * other; });
    storeMatrix(memory, target, term);
}

WARPGLASS_EXPORTED BlasStatus cublasCreate_v2(BlasContext **handle)
{
    const ApiCall call("cublasCreate");
    return concludeBlas(call, give(handle, call.runtime().libraries.blasContexts.add({})),
                        BlasStatus::InvalidValue);
}

/// It waits for the device, as NVIDIA's does.
WARPGLASS_EXPORTED BlasStatus cublasDestroy_v2(BlasContext *handle)
{
    return enterBlas(__func__, handle, [&](Runtime &runtime, BlasContext &) {
        std::ignore = runtime.waitForDevice();
        return runtime.libraries.blasContexts.remove(handle);
    });
}

WARPGLASS_EXPORTED BlasStatus cublasSetStream_v2(BlasContext *handle, cudaStream_t stream)
{
    return setOption(__func__, handle, &BlasContext::stream, stream);
}

WARPGLASS_EXPORTED BlasStatus cublasGetStream_v2(BlasContext *handle, cudaStream_t *stream)
{
    return getOption(__func__, handle, &BlasContext::stream, stream);
}

WARPGLASS_EXPORTED BlasStatus cublasSetPointerMode_v2(BlasContext *handle, int mode)
{
    return setOption(__func__, handle, &BlasContext::pointerMode, mode);
}

WARPGLASS_EXPORTED BlasStatus cublasGetPointerMode_v2(BlasContext *handle, int *mode)
{
    return getOption(__func__, handle, &BlasContext::pointerMode, mode);
}

/// A mode only allows less precision.
WARPGLASS_EXPORTED BlasStatus cublasSetMathMode(BlasContext *handle, int mode)
{
    return setOption(__func__, handle, &BlasContext::mathMode, mode);
}

WARPGLASS_EXPORTED BlasStatus cublasGetMathMode(BlasContext *handle, int *mode)
{
    return getOption(__func__, handle, &BlasContext::mathMode, mode);
}

WARPGLASS_EXPORTED const char *cublasGetStatusName(BlasStatus status)
{
    return wordsOf(status).name;
}

WARPGLASS_EXPORTED const char *cublasGetStatusString(BlasStatus status)
{
    return wordsOf(status).text;
}

WARPGLASS_EXPORTED BlasStatus cublasSetVector(int length, int bytes, const void *x, int xStep, void *y,
                                              int yStep)
{
    return enterBlasCopy(__func__, vectorCopy(length, bytes, x, xStep, y, yStep), cudaMemcpyHostToDevice);
}

WARPGLASS_EXPORTED BlasStatus cublasGetVector(int length, int bytes, const void *x, int xStep, void *y,
                                              int yStep)
{
    return enterBlasCopy(__func__, vectorCopy(length, bytes, x, xStep, y, yStep), cudaMemcpyDeviceToHost);
}

WARPGLASS_EXPORTED BlasStatus cublasSetMatrix(int rows, int columns, int bytes, const void *a, int lda,
                                              void *b, int ldb)
{
    return enterBlasCopy(__func__, matrixCopy(rows, columns, bytes, a, lda, b, ldb), cudaMemcpyHostToDevice);
}

WARPGLASS_EXPORTED BlasStatus cublasGetMatrix(int rows, int columns, int bytes, const void *a, int lda,
                                              void *b, int ldb)
{
    return enterBlasCopy(__func__, matrixCopy(rows, columns, bytes, a, lda, b, ldb), cudaMemcpyDeviceToHost);
}

WARPGLASS_EXPORTED BlasStatus cublasSetVectorAsync(int length, int bytes, const void *x, int xStep, void *y,
                                                   int yStep, cudaStream_t stream)
{
    return enterBlasCopy(__func__, vectorCopy(length, bytes, x, xStep, y, yStep), cudaMemcpyHostToDevice,
                         stream);
}

WARPGLASS_EXPORTED BlasStatus cublasGetVectorAsync(int length, int bytes, const void *x, int xStep, void *y,
                                                   int yStep, cudaStream_t stream)
{
    return enterBlasCopy(__func__, vectorCopy(length, bytes, x, xStep, y, yStep), cudaMemcpyDeviceToHost,
                         stream);
}

WARPGLASS_EXPORTED BlasStatus cublasSetMatrixAsync(int rows, int columns, int bytes, const void *a, int lda,
                                                   void *b, int ldb, cudaStream_t stream)
{
    return enterBlasCopy(__func__, matrixCopy(rows, columns, bytes, a, lda, b, ldb), cudaMemcpyHostToDevice,
                         stream);
}

WARPGLASS_EXPORTED BlasStatus cublasGetMatrixAsync(int rows, int columns, int bytes, const void *a, int lda,
                                                   void *b, int ldb, cudaStream_t stream)
{
    return enterBlasCopy(__func__, matrixCopy(rows, columns, bytes, a, lda, b, ldb), cudaMemcpyDeviceToHost,
                         stream);
}

} // namespace warpglass::runtime
