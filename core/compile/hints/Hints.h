#pragma once

#include "core/model/Compilation.h"

#include <functional>

namespace warpglass::compile {

/// What the compiler saw of a source. NVRTC never sees host code, so a name that it lacks may be the host's.
enum class SourceReading { DeviceCode, WholeProgram };

/// Gives the file of a path. For one that it does not know, it may give any other.
using SourceLookup = std::function<SourceFile(const std::string &path)>;

/// Explains the errors and warnings that beginners meet most, and adds a fix where there is just one. A
/// message that only follows from an earlier one on its line gets neither.
void addHints(std::vector<Diagnostic> &diagnostics, SourceReading reading, const SourceLookup &lookup);

} // namespace warpglass::compile
