// Clusters of blocks are not simulated. But `cooperative_groups::thread_group` has code for them in every
// kernel that uses it, so their instructions are refused only when a thread gets there.

#include "core/sim/decode/Unsupported.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/Flow.h"
#include "core/sim/run/LaunchState.h"

namespace warpglass::sim {
namespace {

const Op *refuse(Context &context, const Op &op)
{
    const Kernel &kernel = *context.kernel;
    const ptx::Instruction &instruction = instructionAt(kernel, context.pcOf(op));
    const LineId line = lineAt(context, op, firstLane(context.active));
    context.launch->refuse(errorOf(
        {'`' + instruction.spelling + '`', missingFeature(instruction.spelling), line, instruction.ptxLine},
        *kernel.program));
    pause(context, YieldReason::LaunchEnded);
    return &op;
}

} // namespace

bool decodeCluster(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode != "mapa" && opcode != "getctarank" && (opcode != "barrier" || !decoder.take("cluster"))) {
        return false;
    }
    decoder.takeEverything();
    return decoder.emit({refuse});
}

} // namespace warpglass::sim
