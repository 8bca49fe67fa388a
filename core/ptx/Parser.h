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

/// Reads several modules as one, as a device link does. Functions get their places in the order of
/// `functionOrder` as far as it names them, so that two builds can agree on their addresses.
Result<Program> link(std::span<const ModuleImage *const> images,
                     std::span<const std::string> functionOrder = {});

} // namespace warpglass::ptx
