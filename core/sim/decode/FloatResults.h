#pragma once

#include "core/sim/decode/RoutineBuilder.h"

namespace warpglass::sim {

/// Whether an instruction names the type f16, f32 or f64, and writes a register.
bool computesFloats(const ptx::Instruction &instruction);

/// The op that follows such an instruction, for Observer::computedFloats().
Op floatAnnouncement(RoutineBuilder &routine, const ptx::Instruction &instruction);

} // namespace warpglass::sim
