#pragma once

#include "core/compile/source/DeviceSelection.h"

namespace warpglass::compile {

/// A macro that NVRTC must be given for `constexpr`. It is as long as the `const` that it replaces.
constexpr std::string_view shortConstexpr = "_Cexp";

/// The unit's files as NVRTC gets them, the source first. What is not compiled has become spaces, so every
/// line and column holds. The user's headers are included by their absolute paths.
std::vector<SourceFile> rewriteFiles(const TranslationUnit &unit, const Outline &outline,
                                     const DeviceSelection &selection);

/// The host code of the source itself, less the directives inside it.
std::vector<TextRange> hostRanges(const TranslationUnit &unit, const DeviceSelection &selection);

} // namespace warpglass::compile
