#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>

/// What a signal handler reads and changes of the interrupted thread, which differs between processors.
namespace warpglass::platform {

/// Those that most likely held a faulting address come first.
std::array<std::uint64_t, 15> registersOf(const ucontext_t &context);

bool wasWriting(const ucontext_t &context);

/// Makes the thread get SIGTRAP after the instruction that faulted, unless that cannot be run alone.
void beginStep(ucontext_t &context);

/// For a SIGTRAP. False if no step has caused it.
bool endStep(ucontext_t &context);

} // namespace warpglass::platform
