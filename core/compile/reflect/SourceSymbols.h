#pragma once

#include "core/model/Compilation.h"
#include "core/model/debug/Symbols.h"

namespace warpglass::compile {

/// Reads the scopes and variables of the `-G` build of `files`: a source and then its headers. PTX without
/// DWARF has none.
SourceSymbols readSourceSymbols(std::string_view ptx, const std::vector<SourceFile> &files);

} // namespace warpglass::compile
