#pragma once

#include "core/base/Error.h"
#include "core/ptx/Program.h"

namespace warpglass::sim {

/// Thrown while decoding, and returned as an Error from lower().
struct Unsupported
{
    std::string what;   ///< Goes on from "The simulator cannot run".
    std::string reason; ///< May be empty.
    ptx::LineId line = ptx::LineId::None;
    int ptxLine = 0;
};

Error errorOf(const Unsupported &refusal, const ptx::Program &program);

/// An Unsupported's reason, if an instruction, special register or function belongs to a part of CUDA that is
/// not simulated. Empty otherwise.
std::string missingFeature(std::string_view spelling);

} // namespace warpglass::sim
