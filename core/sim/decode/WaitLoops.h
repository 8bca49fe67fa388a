#pragma once

#include "core/ptx/ControlFlow.h"

#include <span>

namespace warpglass::sim {

class RoutineBuilder;

/// The basic blocks of the loop that `header` begins.
std::span<const std::uint32_t> loopAt(const ptx::ControlFlow &flow, std::uint32_t header);
std::vector<const ptx::Instruction *> instructionsOfLoop(const ptx::Function &function,
                                                         const ptx::ControlFlow &flow, std::uint32_t header);

/// Whether a loop can only be ended by another thread, as `while (*flag == 0) {}` can, and yet has no
/// volatile or atomic access. It changes no memory, and none of its values depends on an earlier one of
/// itself.
bool isPlainWaitLoop(const ptx::Program &program, const ptx::Function &function, const ptx::ControlFlow &flow,
                     std::uint32_t header);

/// Lets others run while lanes wait on a plain variable, so that a check gets to see the write that they race
/// with.
void emitPolling(RoutineBuilder &routine, std::uint32_t header);

} // namespace warpglass::sim
