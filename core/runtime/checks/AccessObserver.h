#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/runtime/ProgramMemory.h"
#include "core/runtime/checks/MemoryChecks.h"

namespace warpglass::runtime {

/// Passes a kernel's accesses on to the MemoryChecks, and finds those that only the runtime knows to be
/// wrong: to another device's memory, and outside a chunk of the arena.
class AccessObserver : public sim::Observer
{
public:
    AccessObserver(ProgramMemory &memory, MemoryChecks &checks, analysis::FindingCollector &findings)
        : m_memory(memory)
        , m_checks(checks)
        , m_findings(findings)
    {}

    /// The devices whose memory the next launch may reach, as bits.
    void setReachableDevices(std::uint32_t devices) { m_reachableDevices = devices; }

    /// Whether the last launch read the host's memory as one does who waits for the host.
    bool hasPolledHost() const { return m_hasPolledHost; }

    sim::Subscriptions subscriptions() const override { return {.memory = true}; }
    void launchStarted(const sim::LaunchState & /*launch*/) override { m_hasPolledHost = false; }
    void accessing(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access) override;

private:
    void addToMemory(TrackedMemory &memory, const sim::MemoryAccess &access, AccessMode mode);
    void addToArena(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access,
                    AccessMode mode);
    void report(FindingKind kind, const sim::Context &context, const sim::Op &op, sim::LaneMask lanes,
                const TrackedMemory &memory, const std::function<std::string()> &action);

    ProgramMemory &m_memory;
    MemoryChecks &m_checks;
    analysis::FindingCollector &m_findings;
    std::uint32_t m_reachableDevices = 0;
    bool m_hasPolledHost = false;
};

} // namespace warpglass::runtime
