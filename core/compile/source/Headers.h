#pragma once

#include "core/compile/source/Lexer.h"
#include "core/model/Compilation.h"

#include <set>

/// What is known about headers that are not the user's.
namespace warpglass::compile {

using Names = std::set<std::string_view>;

/// A header of C, C++ or the operating system. NVRTC has none of them.
bool isStandardHeader(std::string_view name);

/// A header of CUDA's that is for host code, or one of PyTorch's, whether or not it is installed.
bool isHostLibraryHeader(std::string_view name);

/// Whether device code that uses these names has any use for a toolkit header.
bool isToolkitHeaderNeeded(std::string_view header, const Names &used);

/// Whether a toolkit header takes so long to read that it is worth precompiling.
bool isHeavyHeader(std::string_view name);

/// The files of resources/headers, which stand in for headers that NVRTC lacks, under all their names.
const std::vector<SourceFile> &standInHeaders();

/// The stand-in that is worth including wherever this header was, or nothing.
std::string_view standInFor(std::string_view header, const Names &used);

/// The stand-in that declares a name such as "FLT_MAX" or "std::sqrt", or nothing.
std::string_view standInDeclaring(std::string_view name);

/// Whether `std::name` means something in device code.
bool isInDeviceStd(std::string_view name);

/// Whether `thrust::name` is a type, or makes one, that device code can have.
bool isInDeviceThrust(std::string_view name);

/// Whether a name without a scope is most likely a type of a host library, as `FILE` and `vector` are.
bool isHostTypeName(std::string_view name);

} // namespace warpglass::compile
