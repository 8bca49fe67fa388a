#pragma once

#include "core/sim/Kernel.h"

namespace warpglass::sim {

class RoutineBuilder;

/// Finds the uses of a `wgmma`'s results before its wait, for Observer::misusingAccumulator(). The compiler
/// copies accumulators freely, and `ptxas` drops the copies, so a `mov` only passes the mark on.
///
/// A `-G` build stores them at once, so it is not watched.
class AccumulatorWatch
{
public:
    explicit AccumulatorWatch(RoutineBuilder &routine);

    /// Before the instruction's own ops.
    void emitFor(const ptx::Instruction &instruction) const;

private:
    void watchResultsOf(const ptx::Instruction &instruction);

    /// The numbers, in WarpProducts::serials, of the accumulators that an instruction reads or writes.
    std::vector<std::uint32_t> accumulatorsOf(const ptx::Instruction &instruction, bool areWritten) const;

    RoutineBuilder &m_routine;
    std::map<std::uint32_t, std::uint32_t> m_numbers; ///< By register.
};

} // namespace warpglass::sim
