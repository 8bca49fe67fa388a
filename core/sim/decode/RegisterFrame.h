#pragma once

#include "core/ptx/ControlFlow.h"
#include "core/sim/Lanes.h"

#include <map>

namespace warpglass::sim {

/// Gives a function's registers their rows. PTX has a new register for every value, so those that live
/// within one basic block take turns in a few rows, which then stay in the host's cache.
///
/// Its slots count from the frame's start until placed() knows where that is.
class RegisterFrame
{
public:
    RegisterFrame(const ptx::Function &function, const ptx::ControlFlow &flow, bool literal);

    static bool holds(Slot slot);
    static Slot placed(Slot slot, Slot frameStart);

    Slot reserve(std::uint64_t rows);
    Slot slotOf(std::uint32_t reg);

    /// Rows that last until finish().
    Slot scratch(unsigned rows);

    /// Lets a register stand for fixed rows instead of holding a copy, if nothing else writes it.
    bool alias(std::uint32_t reg, Slot fixed);

    bool isRead(std::uint32_t reg) const { return m_uses[reg].isRead; }

    /// Frees what an instruction was the last to need.
    void finish(const ptx::Instruction &instruction, std::uint32_t index);

    std::uint32_t rows() const { return m_rows; }
    const std::vector<std::optional<Slot>> &slots() const { return m_slots; }

private:
    struct Use
    {
        std::optional<std::uint32_t> block;
        std::uint32_t last = 0;
        std::uint32_t writes = 0;
        bool isRead = false;
        bool isTemporary = false;
    };

    Slot borrow(unsigned rows);

    const ptx::Function &m_function;
    bool m_literal;
    std::vector<Use> m_uses;
    std::vector<std::optional<Slot>> m_slots;
    std::map<unsigned, std::vector<Slot>> m_spare; ///< By their number of rows.
    std::vector<std::pair<Slot, unsigned>> m_scratch;
    std::uint32_t m_rows = 0;
};

} // namespace warpglass::sim
