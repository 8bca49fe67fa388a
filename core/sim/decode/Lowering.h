#pragma once

#include "core/base/Error.h"
#include "core/sim/Kernel.h"
#include "core/sim/Observer.h"
#include "core/sim/jit/NativeCode.h"

#include <span>

namespace warpglass::sim {

struct LoweringOptions
{
    /// Keeps every instruction, and a row for every register, for those who watch or step.
    /// The results are the same either way.
    bool literal = false;
    Subscriptions events;

    /// Without one, every instruction runs lane by lane.
    std::optional<InstructionSet> instructionSet = chosenInstructionSet();
    bool native = wantsNativeCode(); ///< See addNativeCode().
};

/// Decodes a kernel and all that it can call. `addresses` says where the program's global and constant
/// variables are, with 0 for the others.
Result<Kernel> lower(const std::shared_ptr<const ptx::Program> &program, std::uint32_t function,
                     std::span<const std::uint64_t> addresses, const LoweringOptions &options);

} // namespace warpglass::sim
