#pragma once

#include "core/platform/program/Signals.h"
#include "core/runtime/ProgramMemory.h"

namespace warpglass::runtime {

/// Why the host crashed, if it was over memory from CUDA. The finding has no place yet.
std::optional<Finding> explainHostFault(const platform::AccessFault &fault, ProgramMemory &memory);

} // namespace warpglass::runtime
