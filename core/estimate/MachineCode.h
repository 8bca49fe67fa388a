#pragma once

#include "core/estimate/InstructionCost.h"
#include "core/sim/Kernel.h"

namespace warpglass::estimate {

/// A PTX instruction, with what is left of it once ptxas has been at work.
struct MachineInstruction
{
    InstructionCost cost;
    ptx::LineId line = ptx::LineId::None;
    std::vector<std::uint32_t> sources; ///< Registers, numbered through the whole kernel.
    std::vector<std::uint32_t> targets;

    /// The busiest of the pipes, and how long the instruction keeps its scheduler's share of that.
    Bottleneck pipe = Bottleneck::Issue;
    double pipeTime = 0;

    // For an access.
    bool isAccess = false;
    bool isJoined = false;        ///< Another instruction makes it, as part of a wider access.
    std::uint8_t joinedBytes = 0; ///< For that one, its width.
    bool skipsL1 = false;
    bool isFloatAtomic = false;
    bool isAggregated = false; ///< An atomic whose lanes are combined first, since they have one address.
    bool countsLanes = false;  ///< A shared atomic that adds 1, which lanes with one address do together.
    double latencyShare = 1;   ///< Less where a load overlaps with those of the loop's next rounds.
};

/// The part of a basic block up to its end or to a barrier, in the order in which it would be issued.
struct Segment
{
    std::vector<std::uint32_t> instructions; ///< Into MachineCode::instructions.
    BottleneckTimes demand;
};

/// A guess at a kernel's machine code. There is no disassembler on most computers, so it follows from the PTX
/// and from ptxas's habits.
class MachineCode
{
public:
    MachineCode(const sim::Kernel &kernel, const Calibration &costs);

    /// The place in `instructions` of the one that an op came from.
    std::uint32_t indexOf(const sim::OpOrigin &origin) const
    {
        return m_firstOfRoutine[origin.routine] + origin.instruction;
    }

    std::vector<MachineInstruction> instructions;
    std::vector<Segment> segments;
    std::vector<std::uint32_t> segmentOf; ///< For each instruction.
    std::uint32_t registerCount = 1;      ///< The first stands for the asynchronous copies in flight.

private:
    void addRoutine(const sim::Kernel &kernel, const ptx::Function &function, const Calibration &costs);

    std::vector<std::uint32_t> m_firstOfRoutine;
};

} // namespace warpglass::estimate
