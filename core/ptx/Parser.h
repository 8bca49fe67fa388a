#pragma once

#include "core/base/Error.h"
#include "core/ptx/Program.h"

namespace warpglass::ptx {

constexpr std::size_t largestText = std::size_t{256} << 20;

/// Reads a PTX module. Instructions get their lines in the headers and in the file `sourceName`, which is the
/// module's first if that is empty. Opcodes are not judged here, so an unknown one harms only those who run
/// it.
Result<Program> parse(std::string_view text, std::string_view sourceName = {},
                      std::span<const std::string> headerNames = {});

} // namespace warpglass::ptx
