#pragma once

#include "core/base/Error.h"
#include "core/ptx/Program.h"

namespace warpglass::ptx {

constexpr std::size_t largestText = std::size_t{256} << 20;

/// Reads a PTX module. Instructions get their lines in the file `sourceName`, or in the module's first
/// file if that is empty. Opcodes are not judged here, so an unknown one harms only those who run it.
Result<Program> parse(std::string_view text, std::string_view sourceName = {});

} // namespace warpglass::ptx
