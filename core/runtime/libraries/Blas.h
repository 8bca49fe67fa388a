#pragma once

#include "core/runtime/Entry.h"
#include "core/runtime/libraries/Matrices.h"

/// What cuBLAS's functions have in common. Its header is not needed to build this, since its types are plain.
namespace warpglass::runtime {

enum class BlasStatus {
    Success = 0,
    NotInitialized = 1,
    InvalidValue = 7,
    MappingError = 11,
    ExecutionFailed = 13
};

/// Calls `body` with the runtime and the handle's context. A failure with cudaErrorInvalidValue is the
/// library's InvalidValue. `function` may end in "_v2", which users do not write.
BlasStatus enterBlas(const char *function, BlasContext *handle,
                     const std::function<ApiResult<>(Runtime &, BlasContext &)> &body);

/// Alpha or beta. One on the host is read at the call, and one on the device when the work runs.
class BlasScalar
{
public:
    BlasScalar(const BlasContext &context, const void *pointer, ScalarKind type, std::string_view role);

    double value(LibraryMemory &memory) const;

private:
    MatrixOperand m_operand;
    std::optional<double> m_known;
};

ApiResult<> submitBlas(Runtime &runtime, const BlasContext &context,
                       std::function<void(LibraryMemory &)> work);

/// `target` = `alpha` * `term` + `beta` * `addend`. An addend is not read if beta is 0.
void storeSum(LibraryMemory &memory, const MatrixOperand &target, double alpha, DenseMatrix term, double beta,
              const MatrixOperand &addend);

template <class T>
constexpr ScalarKind blasTypeOf = std::is_same_v<T, float> ? ScalarKind::Float : ScalarKind::Double;

inline MatrixOperand vectorOperand(std::string_view role, const void *pointer, ScalarKind type, int length,
                                   int increment)
{
    return {role, pointer, type, 1, std::max(length, 0), increment};
}

} // namespace warpglass::runtime
