#pragma once

#include "core/base/Error.h"
#include "core/model/Finding.h"

#include <driver_types.h>

namespace warpglass::runtime {

enum class Blame {
    Program,       ///< A finding, unless the program asks about the error.
    Circumstances, ///< A note: there is no memory, or no such device.
    Reported,      ///< The error only passes on what has been found already.
};

/// Why a call of the API fails.
struct ApiFailure
{
    cudaError_t code = cudaErrorInvalidValue;
    std::string cause; ///< Whole sentences.
    std::string hint;
    Blame blame = Blame::Program;
    std::string buffer; ///< The memory that it is about, by name.
};

template <class T = void>
using ApiResult = tl::expected<T, ApiFailure>;

/// The outcome of a check that knows nothing of CUDA's codes.
inline ApiResult<> withCode(cudaError_t code, const Result<> &checked)
{
    return checked.map_error(
        [code](const Error &error) { return ApiFailure{code, error.cause, error.hint}; });
}

/// Fails if the program gives a null pointer for `what`, such as "The format".
template <class T>
ApiResult<> checkGiven(T *pointer, const char *what, const char *hint = "")
{
    if (pointer == nullptr) {
        return tl::unexpected(ApiFailure{cudaErrorInvalidValue, what + std::string(" is null."), hint});
    }
    return {};
}

} // namespace warpglass::runtime

namespace warpglass {

inline tl::unexpected<runtime::ApiFailure> fail(runtime::ApiFailure failure)
{
    return tl::unexpected(std::move(failure));
}

inline tl::unexpected<runtime::ApiFailure> fail(cudaError_t code, std::string cause, std::string hint = {})
{
    return fail(runtime::ApiFailure{code, std::move(cause), std::move(hint)});
}

} // namespace warpglass
