#pragma once

#include "core/compile/nvrtc/Nvrtc.h"

#include <set>

namespace warpglass::compile {

/// What can be told about a module from its PTX without parsing instructions.
struct PtxSummary
{
    /// In the order of the PTX, with their symbols, lines, launch bounds and what they use.
    std::vector<KernelInfo> kernels;

    /// The symbols of the module's `.const` and `.global` variables.
    std::set<std::string, std::less<>> variables;

    /// For each line of the PTX, the line of the source that it came from, or 0.
    std::vector<int> sourceLines;
};

/// It finds no kernels in a text whose files or sections cannot be read.
PtxSummary summarizePtx(std::string_view ptx, const BuildInput &input);

} // namespace warpglass::compile
