#pragma once

#include "core/sim/Kernel.h"
#include "core/sim/simd/VectorHandlers.h"

namespace warpglass::sim {

/// False if WARPGLASS_JIT is 0.
bool wantsNativeCode();

/// Compiles the commonest ops to the host's machine code, and makes that the handler of the first op in each
/// row of them. The ops stay as they are otherwise: the code hands every hard case to the op's own handler,
/// and so does a step of one op. Results, and the order of all that happens, are the interpreter's.
///
/// It does nothing unless the set is AVX2 or AVX-512, and the system grants executable memory.
void addNativeCode(Kernel &kernel, InstructionSet set);

} // namespace warpglass::sim
