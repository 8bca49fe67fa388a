#include "core/runtime/checks/AccessObserver.h"

#include "core/sim/memory/AccessVerb.h"

namespace warpglass::runtime {
namespace {

AccessMode modeOf(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access)
{
    const bool isWrite = access.kind != AccessKind::Read;
    if (access.kind != AccessKind::Atomic && access.ordering == sim::Ordering::Plain) {
        return {isWrite};
    }
    const bool reachesHost =
        access.ordering == sim::Ordering::Volatile
        || sim::hasModifier(sim::instructionAt(*context.kernel, context.pcOf(op)), "sys");
    return {isWrite, reachesHost ? Atomicity::System : Atomicity::Device};
}

} // namespace

void AccessObserver::accessing(const sim::Context &context, const sim::Op &op,
                               const sim::MemoryAccess &access)
{
    if (access.space != sim::address::Kind::Allocation) {
        return;
    }
    const AccessMode mode = modeOf(context, op, access);
    if (ProgramMemory::isInArena(access.region.start)) {
        addToArena(context, op, access, mode);
        return;
    }
    TrackedMemory *memory = m_memory.atDeviceAddress(access.region.start);
    if (memory == nullptr || memory->isFreed()) {
        return; // It is the simulator's own, under a number that the program has had.
    }
    addToMemory(*memory, access, mode);
    m_hasPolledHost |= memory->isOnHost() && mode.atomicity == Atomicity::System;
    if (!memory->isOnHost() && (m_reachableDevices >> memory->block.device & 1) == 0) {
        report(FindingKind::WrongMemory, context, op, access.lanes, *memory, [&] {
            return fmt::format("{0} memory of GPU {1}, which this GPU cannot reach. Call "
                               "`cudaDeviceEnablePeerAccess({1}, 0)` first, or copy it over "
                               "with `cudaMemcpyPeer`.",
                               sim::verbOf(access.kind), memory->block.device);
        });
    }
}

/// Neighbouring lanes mostly have the same bytes or the next, and count as one access.
void AccessObserver::addToMemory(TrackedMemory &memory, const sim::MemoryAccess &access, AccessMode mode)
{
    ByteRange run{access.first,
                  access.first + std::uint64_t{access.bytes} * std::max<unsigned>(access.runLength, 1)};
    for (const unsigned lane : sim::LanesOf(access.runLength != 0 ? 0 : access.lanes)) {
        const std::uint64_t offset = access.offsetOf(lane);
        if (offset < run.begin || offset > run.end) {
            m_checks.add(memory, run.begin, run.end - run.begin, mode);
            run = {offset, offset};
        }
        run.end = std::max(run.end, offset + access.bytes);
    }
    m_checks.add(memory, run.begin, run.end - run.begin, mode);
}

void AccessObserver::addToArena(const sim::Context &context, const sim::Op &op,
                                const sim::MemoryAccess &access, AccessMode mode)
{
    for (const unsigned lane : sim::LanesOf(access.lanes)) {
        TrackedMemory &memory = *m_memory.atDeviceAddress(access.addressOf(lane));
        const std::uint64_t offset = access.addressOf(lane) - memory.address;
        if (!memory.isFreed() && offset + access.bytes <= memory.block.bytes) {
            m_checks.add(memory, offset, access.bytes, mode);
            continue;
        }
        m_checks.guard().lift(memory);
        report(FindingKind::OutOfBounds, context, op, sim::laneBit(lane), memory, [&] {
            return fmt::format("{} {}, which {}. {}", sim::verbOf(access.kind), memory.placeText(offset),
                               memory.isFreed() ? "had been freed" : "is past its end", memory.origin());
        });
    }
}

void AccessObserver::report(FindingKind kind, const sim::Context &context, const sim::Op &op,
                            sim::LaneMask lanes, const TrackedMemory &memory,
                            const std::function<std::string()> &action)
{
    const unsigned lane = sim::firstLane(lanes);
    const std::string name =
        memory.isInArena ? memory.block.name : sim::labelOf(context, memory.address).name;
    m_findings.add({.kind = kind, .line = sim::lineAt(context, op, lane), .buffer = name},
                   {*context.block, context.warp->index, lanes},
                   [&] { return sim::FindingDetails{sim::threadOf(context, lane), action()}; });
}

} // namespace warpglass::runtime
