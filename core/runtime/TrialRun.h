#pragma once

#include "core/runtime/ProgramMemory.h"
#include "core/runtime/checks/HostGuard.h"
#include "core/sim/run/LaunchState.h"

#include <unordered_map>

/// The observers of a launch that is run only to learn something, before the one that counts.
namespace warpglass::runtime {

/// Keeps what a launch overwrites in global memory.
class UndoLog : public sim::Observer
{
public:
    UndoLog(ProgramMemory &memory, HostGuard &guard)
        : m_memory(memory)
        , m_guard(guard)
        , m_heap(memory.simulated().heap())
    {}

    sim::Subscriptions subscriptions() const override { return {.memory = true}; }

    void accessing(const sim::Context & /*context*/, const sim::Op & /*op*/,
                   const sim::MemoryAccess &access) override
    {
        if (access.space != sim::address::Kind::Allocation) {
            return;
        }
        const bool looksAtLanes =
            access.kind != AccessKind::Read || ProgramMemory::isInArena(access.region.start);
        for (const unsigned lane :
             sim::LanesOf(looksAtLanes ? access.lanes : sim::laneBit(sim::firstLane(access.lanes)))) {
            if (TrackedMemory *memory = m_memory.atDeviceAddress(access.addressOf(lane))) {
                m_guard.lift(*memory);
            }
            if (access.kind != AccessKind::Read) {
                keep(access.region, access.offsetOf(lane) / chunkBytes * chunkBytes);
            }
        }
    }

    /// A cooperative launch's own memory is gone by now.
    void undo()
    {
        sim::Memory &simulated = m_memory.simulated();
        for (const auto &[address, bytes] : m_chunks) {
            const std::uint32_t number = sim::address::numberOf(address);
            if (std::byte *data = simulated.extents()[number].data) {
                std::ranges::copy(bytes, data + (address - sim::address::ofAllocation(number)));
            }
        }
        simulated.heap() = std::move(m_heap);
    }

private:
    static constexpr std::uint64_t chunkBytes = 1024;

    void keep(const sim::Region &region, std::uint64_t offset)
    {
        const std::uint64_t address = region.start + offset;
        if (std::exchange(m_lastAddress, address) != address) {
            m_chunks.try_emplace(address, region.data + offset,
                                 region.data + std::min(offset + chunkBytes, region.bytes));
        }
    }

    ProgramMemory &m_memory;
    HostGuard &m_guard;
    sim::Heap m_heap;
    std::unordered_map<std::uint64_t, std::vector<std::byte>> m_chunks; ///< By address.
    std::uint64_t m_lastAddress = 0;
};

/// Ends a launch when a block finishes after so many instructions, or after twice as many wherever it is.
class InstructionLimit : public sim::Observer
{
public:
    explicit InstructionLimit(std::uint64_t allowance)
        : m_allowance(allowance)
    {}

    sim::Subscriptions subscriptions() const override { return {.basicBlocks = true}; }

    void entering(const sim::Context &context, const sim::Op & /*op*/, unsigned count) override
    {
        m_launch = context.launch;
        instructions += count;
        if (instructions / 2 > m_allowance && !context.launch->hasEnded()) {
            isCut = true;
            context.launch->end();
        }
    }

    void launchStarted(const sim::LaunchState &launch) override { m_isInChild = launch.call().id.child != 0; }

    void blockFinished(const sim::Block & /*block*/) override
    {
        if (m_isInChild) {
            return;
        }
        ++wholeBlocks;
        if (instructions > m_allowance
            && m_launch->call().firstBlock + wholeBlocks < m_launch->call().shape.grid.volume()) {
            isCut = true;
            m_launch->end();
        }
    }

    std::uint64_t instructions = 0;
    std::uint64_t wholeBlocks = 0;
    bool isCut = false;

private:
    std::uint64_t m_allowance;
    sim::LaunchState *m_launch = nullptr;
    bool m_isInChild = false;
};

} // namespace warpglass::runtime
