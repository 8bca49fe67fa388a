#pragma once

#include "core/nvcc/NvccCommand.h"

namespace warpglass::nvcc {

/// What nvcc made of one `.cu` file.
struct UnitOutput
{
    std::string ptx;
    std::string debugPtx; ///< Empty if there is none.
    std::string log;
    Words files; ///< The source and then the user's headers, as absolute paths.
};

/// The unit's code and kernels, as NVRTC's are described.
Compilation compilationOf(UnitOutput output, const CompileOptions &options);

/// The messages of nvcc's front end, and the errors of the host's compiler. Paths are made absolute.
std::vector<Diagnostic> diagnosticsIn(const std::string &log);

} // namespace warpglass::nvcc
