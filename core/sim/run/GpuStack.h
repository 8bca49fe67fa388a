#pragma once

#include "core/sim/Kernel.h"

/// Counts the stack that a GPU would use, from the frames that its compiler reports. The simulator's own
/// frames are of other sizes, and say nothing about that.
namespace warpglass::sim {

/// Threads that overflow are noted in the log, and go on, so that the finding can say how much they need.
void pushGpuFrame(Context &context, const Op &call, const Routine &callee, LaneMask lanes);

void popGpuFrame(const Context &context, const Routine &callee, LaneMask lanes);

} // namespace warpglass::sim
