#pragma once

#include "core/estimate/MachineCode.h"

#include <span>

namespace warpglass::estimate {

/// Changes the costs of a function's instructions for what ptxas does to them. It fuses arithmetic, joins
/// neighbouring accesses to shared memory, unrolls short loops further, and combines a warp's atomics.
void applyPeepholes(const ptx::Program &program, const ptx::Function &function, const Calibration &costs,
                    std::span<MachineInstruction> code);

} // namespace warpglass::estimate
