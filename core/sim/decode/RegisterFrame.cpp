#include "core/sim/decode/RegisterFrame.h"

#include "core/base/Wording.h"
#include "core/sim/Limits.h"
#include "core/sim/decode/Syntax.h"

namespace warpglass::sim {
namespace {

constexpr std::uint32_t frameBit = 1U << 31;

} // namespace

RegisterFrame::RegisterFrame(const ptx::Function &function, const ptx::ControlFlow &flow, bool literal)
    : m_function(function)
    , m_literal(literal)
    , m_uses(function.registers.size())
    , m_slots(function.registers.size())
{
    const std::vector<ptx::Instruction> &instructions = function.instructions;
    for (std::uint32_t index = 0; index < instructions.size(); ++index) {
        const bool guarded = instructions[index].guard.has_value();
        forEachRegister(instructions[index], [&](std::uint32_t reg, bool written) {
            Use &use = m_uses[reg];
            use.isTemporary = use.block ? use.isTemporary && use.block == flow.blockOf[index]
                                        : written && !guarded && !literal;
            use.block = flow.blockOf[index];
            use.last = index;
            use.isRead |= !written;
            if (written) {
                use.writes += guarded ? 2 : 1;
            }
        });
    }
}

bool RegisterFrame::holds(Slot slot)
{
    return (static_cast<std::uint32_t>(slot) & frameBit) != 0;
}

Slot RegisterFrame::placed(Slot slot, Slot frameStart)
{
    return holds(slot)
               ? Slot{static_cast<std::uint32_t>(slot) - frameBit + static_cast<std::uint32_t>(frameStart)}
               : slot;
}

Slot RegisterFrame::reserve(std::uint64_t rows)
{
    if (m_rows + rows > limits::rowsPerWarp) {
        throw Unsupported{"a function with more than " + groupedText(limits::rowsPerWarp) + " registers"};
    }
    return rowAfter(Slot{frameBit}, std::exchange(m_rows, m_rows + rows));
}

Slot RegisterFrame::borrow(unsigned rows)
{
    std::vector<Slot> &spare = m_spare[rows];
    if (spare.empty()) {
        return reserve(rows);
    }
    const Slot slot = spare.back();
    spare.pop_back();
    return slot;
}

Slot RegisterFrame::slotOf(std::uint32_t reg)
{
    if (!m_slots[reg]) {
        const unsigned rows = rowsOf(m_function.registers[reg].type);
        m_slots[reg] = m_uses[reg].isTemporary ? borrow(rows) : reserve(rows);
    }
    return *m_slots[reg];
}

Slot RegisterFrame::scratch(unsigned rows)
{
    return m_scratch.emplace_back(borrow(rows), rows).first;
}

bool RegisterFrame::alias(std::uint32_t reg, Slot fixed)
{
    if (m_literal || holds(fixed) || m_slots[reg] || m_uses[reg].writes != 1) {
        return false;
    }
    m_slots[reg] = fixed;
    m_uses[reg].isTemporary = false;
    return true;
}

void RegisterFrame::finish(const ptx::Instruction &instruction, std::uint32_t index)
{
    for (const auto &[slot, rows] : std::exchange(m_scratch, {})) {
        m_spare[rows].push_back(slot);
    }
    forEachRegister(instruction, [&](std::uint32_t reg, bool /*written*/) {
        if (m_uses[reg].isTemporary && m_uses[reg].last == index && m_slots[reg]) {
            m_spare[rowsOf(m_function.registers[reg].type)].push_back(
                *std::exchange(m_slots[reg], std::nullopt));
        }
    });
}

} // namespace warpglass::sim
