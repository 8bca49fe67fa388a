#pragma once

#include "core/sim/run/Block.h"

namespace warpglass::sim {

/// Notices that a block has come back to an earlier state. If memory and the clock played no part in
/// between, it will then go round for ever.
///
/// This is Brent's way to find a cycle: remember one state, and replace it after ever longer runs.
class CycleDetector
{
public:
    void look(const Block &block);
    bool isFound() const { return m_found; }

private:
    std::size_t m_remembered = 0;
    std::uint64_t m_looks = 0;
    bool m_found = false;
};

} // namespace warpglass::sim
