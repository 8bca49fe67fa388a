#pragma once

#include "core/nvcc/NvccCommand.h"

namespace warpglass::nvcc {

/// Does what nvcc would with these words, for the run that the environment names. Returns the exit status.
///
/// With `--prepare FILE` it finds and prepares the toolkit instead, and writes its ToolkitSetup or an Error.
int runWrapper(const Words &words);

} // namespace warpglass::nvcc
