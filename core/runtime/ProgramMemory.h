#pragma once

#include "core/runtime/ApiResult.h"
#include "core/runtime/TrackedMemory.h"
#include "core/sim/memory/Memory.h"

#include <deque>
#include <map>
#include <ranges>

namespace warpglass::runtime {

/// All memory that a program has from CUDA, on all of its devices.
///
/// A simulated pointer has its allocation's number in its high bits. The host's own addresses span the first
/// 256 numbers, so device memory gets none of those, and the host faults on it. Pinned and managed memory
/// need one address on both sides: it is mapped where the host has nothing, under the numbers 32 to 78. The
/// last of those is an arena for all that are left.
class ProgramMemory
{
public:
    ProgramMemory();

    ApiResult<TrackedMemory *> allocate(MemoryBlock block, std::string variableSymbol = {},
                                        bool isConstant = false);

    /// Keeps a number for a `__managed__` variable that is allocated later. It cannot lie in the arena.
    void reserveForVariable() { ++m_reservedNumbers; }

    /// Gives memory of the program's own an address on the device.
    ApiResult<TrackedMemory *> adopt(MemoryBlock block, std::byte *data);

    void release(TrackedMemory &memory, const HostCall &call);

    /// Takes the host's addresses too. It finds what has been freed lately, and forgives some overrun.
    MemoryPlace find(std::uint64_t address);
    MemoryPlace find(const void *pointer) { return find(reinterpret_cast<std::uint64_t>(pointer)); }

    /// The same for a kernel's address.
    TrackedMemory *atDeviceAddress(std::uint64_t address)
    {
        const std::uint32_t number = sim::address::numberOf(address);
        if (number == arenaNumber) {
            return inArena(address);
        }
        return number < m_byNumber.size() ? m_byNumber[number].get() : nullptr;
    }

    /// Null if none has this TrackedMemory::label().
    TrackedMemory *labelled(const std::string &label);

    static bool isInArena(std::uint64_t address) { return sim::address::numberOf(address) == arenaNumber; }

    /// Whether the host could not have this address.
    static bool isDeviceAddress(std::uint64_t address)
    {
        return address >> sim::address::numberShift >= hostNumbers;
    }

    /// In the order of their allocation.
    auto live() const { return std::views::values(m_live); }

    sim::Memory &simulated() { return m_simulated; }

private:
    static constexpr std::uint32_t firstMappedNumber = 32;
    static constexpr std::uint32_t arenaNumber = 78;
    static constexpr std::uint32_t hostNumbers = 256; ///< Addresses have 47 bits on x86-64, and 48 on Arm.

    bool mapUnderOwnNumber(TrackedMemory &memory);
    bool mapInArena(TrackedMemory &memory);
    TrackedMemory *inArena(std::uint64_t address);
    TrackedMemory *keep(std::shared_ptr<TrackedMemory> memory);

    sim::Memory m_simulated{hostNumbers};
    std::vector<std::shared_ptr<TrackedMemory>> m_byNumber;
    std::deque<std::uint32_t> m_mappableNumbers; ///< Those that were freed last come last.
    std::size_t m_reservedNumbers = 0;
    std::map<std::uint64_t, std::shared_ptr<TrackedMemory>> m_arenaChunks; ///< By address.
    std::unique_ptr<Allocation> m_arena;
    std::map<std::uint64_t, TrackedMemory *> m_registered; ///< By the host's address.
    std::map<std::uint64_t, TrackedMemory *> m_live;       ///< By TrackedMemory::serial.
    std::uint64_t m_nextSerial = 0;
};

} // namespace warpglass::runtime
