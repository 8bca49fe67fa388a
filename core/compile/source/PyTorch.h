#pragma once

#include "core/compile/source/Lexer.h"

#include <array>

/// What the host-code pass knows of PyTorch. Its headers are never read, even if they are installed.
namespace warpglass::compile {

/// One of PyTorch's, or of the Python bindings that come with it.
bool isPyTorchHeader(std::string_view name);

/// The stand-in for such a header.
std::string_view pyTorchStandInFor(std::string_view header);

bool isPyTorchNamespace(std::string_view name);

/// Whether `at::name` means something in device code.
bool isInDeviceTorch(std::string_view name);

/// Those of its macros that decide which code is the device's.
constexpr std::array pyTorchMacros{"C10_HOST_DEVICE __host__ __device__",
                                   "C10_DEVICE __device__",
                                   "C10_HOST __host__",
                                   "C10_ALWAYS_INLINE inline",
                                   "C10_LAUNCH_BOUNDS_1(threads)",
                                   "C10_LAUNCH_BOUNDS_2(threads, blocks)"};

/// One use of an `AT_DISPATCH_` macro, which compiles a lambda once for each of some types.
struct TypeDispatch
{
    std::string_view alias;                ///< "scalar_t" or "index_t".
    std::vector<std::vector<Token>> types; ///< The most usual first. None for a switch, whose body has cases.
    Tokens body;
};

/// Empty unless such a macro is used at `at`.
std::optional<TypeDispatch> dispatchAt(Tokens code, std::size_t at);

/// `T` in `tensor.data_ptr<T>()` or `tensor.packed_accessor32<T, 2>()`. Otherwise empty.
Tokens tensorElementIn(Tokens argument);

} // namespace warpglass::compile
