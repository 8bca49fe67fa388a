#pragma once

#include "core/compile/reflect/DebugInfo.h"

namespace warpglass::compile {

/// DWARF lists the members of a struct only if the code touches one. Returns code to append to the source
/// that makes a variable of each struct that `info` only names, or nothing if there is none.
/// Rounds differ in `round`, which keeps their names apart.
std::string probeCode(const DebugInfo &info, int round);

} // namespace warpglass::compile
