#pragma once

#include "core/sim/decode/Lowering.h"
#include "core/sim/decode/Syntax.h"

#include <set>

namespace warpglass::sim {

/// What the functions of one kernel share while they are decoded: the call graph, the layout of shared
/// memory and the fixed rows.
class KernelBuilder
{
public:
    KernelBuilder(std::shared_ptr<const ptx::Program> program, std::uint32_t function,
                  std::span<const std::uint64_t> addresses, const LoweringOptions &loweringOptions);

    const ptx::Program &program() const { return *kernel.program; }

    /// The first of adjacent rows with these contents.
    Slot fixedRows(const std::vector<FixedRow> &rows);

    /// Of a global, constant or shared variable, if it has storage.
    std::optional<std::uint64_t> addressOf(std::uint32_t variable) const;

    /// The shared memory that CUDA's own headers keep their scratch values in.
    std::uint32_t reservedSharedAddress() const { return m_reservedShared; }

    /// The routines that a call can reach: defined, and with parameters of the right sizes.
    std::vector<std::uint32_t> routinesCalledBy(const CallParts &call) const;

    /// The user's line that leads to a routine, for code that has none of its own.
    LineId lineLeadingTo(std::uint32_t routine) const { return m_leadingLines[routine]; }

    const LoweringOptions options;
    Kernel kernel;
    std::vector<std::uint32_t> listOwners; ///< The routine of each of Kernel::slotLists.

private:
    void findAddressTaken();
    std::vector<std::uint32_t> functionsCalledBy(const CallParts &call) const;
    std::vector<std::pair<std::uint32_t, LineId>> callsIn(std::uint32_t function) const;
    void findRoutines(std::uint32_t function);
    void addRoutine(std::uint32_t function, LineId leadingLine);
    void layOutShared();
    std::uint32_t addShared(std::string name, std::uint64_t bytes, std::uint32_t alignment);

    std::vector<std::uint64_t> m_addresses;
    std::set<std::uint32_t> m_addressTaken;
    std::map<std::uint32_t, std::uint32_t> m_routineOf;
    std::vector<LineId> m_leadingLines;
    std::map<std::vector<FixedRow>, Slot> m_fixedSlots;
    std::uint64_t m_sharedBytes = 0;
    std::uint32_t m_reservedShared = 0;
};

} // namespace warpglass::sim
