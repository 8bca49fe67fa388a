#pragma once

#include "core/model/Calibration.h"
#include "core/model/Estimate.h"
#include "core/ptx/Program.h"

/// How long a GPU would take for a launch that the simulator runs. docs/estimates.md describes the model.
/// Times are in nanoseconds.
namespace warpglass::estimate {

/// Each takes its share of a multiprocessor's warps, and of its pipes.
constexpr unsigned schedulersPerMultiprocessor = 4;

/// What the machine code for one PTX instruction takes, apart from the memory that it touches.
struct InstructionCost
{
    BottleneckTimes demand; ///< On a multiprocessor whose schedulers all have work.
    double latency = 0;     ///< Until its result is ready.
    bool stalls = false;    ///< It has branches, so its warp does nothing else in that time.

    bool isFree() const { return demand[Bottleneck::Issue] == 0; }
};

InstructionCost costOf(const ptx::Instruction &instruction, const Calibration &costs);

/// For the sum of an address and a scaled index, which is one instruction with all that leads to it.
InstructionCost costOfIndexing(const Calibration &costs);

bool isBlockBarrier(const ptx::Instruction &instruction);

/// Whether it goes through the load and store unit, and so gets its latency from its access.
bool touchesMemory(const ptx::Instruction &instruction);

} // namespace warpglass::estimate
