#include "core/sim/decode/AccumulatorWatch.h"

#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/run/Block.h"

namespace warpglass::sim {
namespace {

// Op::table is the accumulator that these are about.

const Op *markAccumulator(Context &context, const Op &op)
{
    WarpProducts &products = context.warp->products;
    products.serials[op.table] = products.issued + 1;
    return &op + 1;
}

const Op *copyAccumulatorMark(Context &context, const Op &op)
{
    context.warp->products.serials[op.table] = context.warp->products.serials[op.mode];
    return &op + 1;
}

const Op *clearAccumulatorMark(Context &context, const Op &op)
{
    context.warp->products.serials[op.table] = 0;
    return &op + 1;
}

const Op *checkAccumulator(Context &context, const Op &op)
{
    const std::uint32_t serial = context.warp->products.serials[op.table];
    for (const AsyncOperation &pending : context.block->asyncOperations) {
        if (serial == 0 || pending.serial != serial || pending.thread.warp() != context.warp->index) {
            continue;
        }
        for (Observer *observer : context.observerList->ofMemory) {
            observer->misusingAccumulator(context, op, &pending);
        }
    }
    return &op + 1;
}

} // namespace

AccumulatorWatch::AccumulatorWatch(RoutineBuilder &routine)
    : m_routine(routine)
{
    if (!routine.builder.options.events.memory || routine.builder.program().debug) {
        return;
    }
    std::size_t known = 0;
    do {
        known = m_numbers.size();
        for (const ptx::Instruction &instruction : routine.instructions) {
            const bool isCopy =
                known != 0 && instruction.opcode() == "mov" && !accumulatorsOf(instruction, false).empty();
            if (isCopy || instruction.opcode() == "wgmma") {
                watchResultsOf(instruction);
            }
        }
    } while (known != m_numbers.size());
}

void AccumulatorWatch::watchResultsOf(const ptx::Instruction &instruction)
{
    forEachRegister(instruction, [this](std::uint32_t reg, bool isWritten) {
        if (isWritten && !m_numbers.contains(reg)) {
            m_numbers[reg] = m_routine.builder.kernel.accumulatorCount++;
        }
    });
}

std::vector<std::uint32_t> AccumulatorWatch::accumulatorsOf(const ptx::Instruction &instruction,
                                                            bool areWritten) const
{
    std::vector<std::uint32_t> numbers;
    forEachRegister(instruction, [&](std::uint32_t reg, bool isWritten) {
        if (isWritten == areWritten && m_numbers.contains(reg)) {
            numbers.push_back(m_numbers.at(reg));
        }
    });
    return numbers;
}

void AccumulatorWatch::emitFor(const ptx::Instruction &instruction) const
{
    if (m_numbers.empty()) {
        return;
    }
    const bool isProduct = instruction.opcode() == "wgmma";
    const bool isCopy = instruction.opcode() == "mov";
    const std::vector<std::uint32_t> sources = accumulatorsOf(instruction, false);
    for (const std::uint32_t source : isProduct || isCopy ? std::span<const std::uint32_t>() : sources) {
        m_routine.emit({.run = checkAccumulator, .table = source});
    }
    for (const std::uint32_t target : accumulatorsOf(instruction, true)) {
        if (isCopy && !sources.empty()) {
            m_routine.emit({.run = copyAccumulatorMark, .mode = sources.front(), .table = target});
        } else {
            m_routine.emit({.run = isProduct ? markAccumulator : clearAccumulatorMark, .table = target});
        }
    }
}

} // namespace warpglass::sim
