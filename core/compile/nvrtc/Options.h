#pragma once

#include "core/compile/nvrtc/Toolchains.h"

namespace warpglass::compile {

/// Fails if the source is too long, or an option or a kernel's name cannot be right.
Result<> checkRequest(const CompileRequest &request);

/// NVRTC's options for every build of a request.
std::vector<std::string> commonOptions(const CompileRequest &request, const Toolchain &toolchain);

/// With the options that are added for the build that will run.
BuildInput forProduct(BuildInput input, const CompileOptions &options);

/// True if it may insist on an architecture such as sm_90a, with an #error or a static_assert.
bool testsFeatures(const SourceFile &file);

/// The macros that NVRTC will start with and that users' code tests, as "NAME=VALUE".
std::vector<std::string> predefinedMacros(const CompileRequest &request, const Toolchain &toolchain);

} // namespace warpglass::compile
