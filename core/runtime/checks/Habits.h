#pragma once

#include "core/runtime/ProgramMemory.h"
#include "core/runtime/Recorder.h"

#include <atomic>

namespace warpglass::runtime {

/// Makes notes of what host code does that is allowed, and yet seldom meant.
class Habits
{
public:
    Habits(Recorder &recorder, const VectorClock &hostClock)
        : m_recorder(recorder)
        , m_hostClock(hostClock)
    {}

    /// Before the operation's accesses are committed.
    void launched(const HostCall &call, Epoch epoch, std::span<TrackedMemory *const> touched);

    /// Something has come back from the device: a copy, a library's result, or printed text.
    void collected() { m_hasCollected = m_lastLaunch != nullptr; }

    /// A copy to the device found the same bytes there.
    void copiedNeedlessly(const HostCall &call, const TrackedMemory &target);

    /// The host has copied memory that nothing had written.
    void copiedUnset(const HostCall &call, const TrackedMemory &source, std::uint64_t offset);

    /// Any thread may ask, without the runtime's lock.
    bool mindsClock() const { return m_mindsClock; }
    void readClock(HostCalls &calls);

    /// For a program that ends by itself.
    void conclude(const ProgramMemory &memory);

private:
    void noteLeaks(const ProgramMemory &memory);

    Recorder &m_recorder;
    const VectorClock &m_hostClock;
    const HostCall *m_lastLaunch = nullptr;
    Epoch m_lastLaunchEpoch;
    std::pair<const HostCall *, std::shared_ptr<TrackedMemory>>
        m_lastWrite; ///< By a launch, to device memory.
    bool m_hasCollected = false;
    bool m_hasStartedTimer = false;
    bool m_isTimingLaunch = false;
    std::atomic<bool> m_mindsClock = true;
    std::map<const HostCall *, int> m_needlessCopies;
};

} // namespace warpglass::runtime
