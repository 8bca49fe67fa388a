#pragma once

#include "core/platform/program/Signals.h"
#include "core/runtime/TrackedMemory.h"

#include <atomic>
#include <functional>

namespace warpglass::runtime {

/// Catches the host at pinned or managed memory that unfinished work uses, by protecting those pages until
/// the host has waited. An access to other bytes of such a page is let through, one instruction at a time.
class HostGuard
{
public:
    /// Is told of the host's access, and of the one that it is not ordered after.
    using RaceHandler = std::function<void(TrackedMemory &, const UnorderedAccess &)>;

    HostGuard(const VectorClock &hostClock, RaceHandler onRace)
        : m_hostClock(hostClock)
        , m_onRace(std::move(onRace))
    {}

    /// Before the runtime itself touches the memory.
    void lift(TrackedMemory &memory);

    /// After an operation, for each memory that it touched.
    void addPending(TrackedMemory &memory, Epoch epoch);

    /// Protects again what has been lifted.
    void restore();

    /// After the host has waited for something.
    void releaseFinished();

    /// Before the memory is freed.
    void forget(TrackedMemory &memory);

    /// Any thread may ask, without the runtime's lock.
    bool isGuarding() const { return m_isGuarding; }

    platform::FaultAction handleFault(TrackedMemory &memory, std::uint64_t offset, bool isWrite);
    void finishStep();

    /// For a system call, which would fail on a protected page.
    void checkAndLift(TrackedMemory &memory, ByteRange range, bool isWrite);

private:
    void protect(TrackedMemory &memory);
    bool reportConflict(TrackedMemory &memory, ByteRange range, bool isWrite);

    const VectorClock &m_hostClock;
    RaceHandler m_onRace;
    std::vector<TrackedMemory *> m_guarded; ///< Those with unfinished work.
    std::vector<TrackedMemory *> m_lifted;
    std::vector<std::pair<std::uint64_t, platform::PageProtection>> m_steppedPages;
    std::atomic<bool> m_isGuarding = false;
    unsigned m_stepsLeft = 0;
};

} // namespace warpglass::runtime
