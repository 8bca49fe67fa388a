#pragma once

#include "core/runtime/Runtime.h"

/// Declares a function that programs call.
#define WARPGLASS_EXPORTED extern "C" __attribute__((visibility("default")))

/// The way from the API's functions into the Runtime. They have no argument to find it by, so there is one
/// for the process, which is made at the first call.
namespace warpglass::runtime {

/// What CUDA keeps for each host thread.
struct HostThread
{
    int device = 0;
    cudaError_t lastError = cudaSuccess;
};

HostThread &hostThread();

/// Holds the runtime for one call. As it ends it saves the record if that is due, and honours Ctrl-C.
class ApiCall
{
public:
    explicit ApiCall(const char *function);
    ApiCall(const ApiCall &) = delete;
    ~ApiCall();

    Runtime &runtime() const { return m_runtime; }

    /// Reports a failure, makes it the thread's last error, and returns its code.
    cudaError_t conclude(const ApiResult<> &result) const;

    /// Only reports it. `codeName` is the name of the code that the program gets.
    void report(const ApiFailure &failure, std::string_view codeName) const;

private:
    Runtime &m_runtime;
    bool m_wasInRuntime;
};

/// What a function's body returns: an ApiResult<>, or nothing if it cannot fail.
template <class Body, class... Arguments>
ApiResult<> resultOf(const Body &body, Arguments &...arguments)
{
    if constexpr (std::is_void_v<std::invoke_result_t<Body, Arguments &...>>) {
        body(arguments...);
        return {};
    } else {
        return body(arguments...);
    }
}

/// Calls `body` with the runtime, for a function that works even after a kernel has faulted.
template <class Body>
cudaError_t enterAlways(const char *function, const Body &body)
{
    const ApiCall call(function);
    return call.conclude(resultOf(body, call.runtime()));
}

/// The same for all other functions.
template <class Body>
cudaError_t enter(const char *function, const Body &body)
{
    return enterAlways(function, [&body](Runtime &runtime) {
        return runtime.checkStickyError().and_then([&] { return resultOf(body, runtime); });
    });
}

/// `body` gets the runtime and the object behind a handle, once Runtime::find() has found that.
template <class Handle, class Body>
cudaError_t enter(const char *function, Handle handle, const Body &body)
{
    return enter(function, [&](Runtime &runtime) {
        return runtime.find(handle).and_then([&](auto *object) { return resultOf(body, runtime, *object); });
    });
}

/// Fails if the program gives no place for a result.
template <class T>
ApiResult<> checkTarget(const T *target)
{
    return checkGiven(target, "The pointer for the result", "Pass a variable's address, with `&`.");
}

/// Writes a result where the program wants it.
template <class T, class Value>
ApiResult<> give(T *target, Value value)
{
    return checkTarget(target).map([&] { *target = static_cast<T>(value); });
}

/// An operation that runs a function of the program's. It may tell the program's other threads that its
/// stream has come so far, so it counts as a wait of the host's.
StreamOperation callbackOperation(Runtime &runtime, std::function<void()> function);

/// NVIDIA's own words for a code, from its library.
const char *errorName(const Runtime &runtime, cudaError_t code);
const char *errorText(const Runtime &runtime, cudaError_t code);

} // namespace warpglass::runtime
