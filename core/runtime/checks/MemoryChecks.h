#pragma once

#include "core/runtime/Recorder.h"
#include "core/runtime/Streams.h"
#include "core/runtime/checks/HostGuard.h"

namespace warpglass::runtime {

/// Follows what each operation reads and writes, and finds the races between streams, and between the host
/// and a stream. The verdict rests on happens-before alone, never on which came first.
class MemoryChecks
{
public:
    /// Without `checks` it only follows the ranges, for the timeline.
    MemoryChecks(Streams &streams, Recorder &recorder, HostCalls &calls, bool checks);

    /// To be called before the running operation makes the access.
    void add(TrackedMemory &memory, std::uint64_t offset, std::uint64_t bytes, AccessMode mode)
    {
        if (memory.reads.isEmpty() && memory.writes.isEmpty()) {
            m_guard.lift(memory);
            m_touched.push_back(&memory);
        }
        (mode.isWrite ? memory.writes : memory.reads).extend({offset, offset + bytes});
        if (m_checks) {
            memory.history.add(offset, bytes, mode);
        }
    }

    std::span<TrackedMemory *const> touched() const { return m_touched; }

    /// Ends the running operation. `shown` is its entry in the timeline, or null.
    void commit(const CudaStream &stream, const HostCall &call, ProgramCall *shown);

    /// Freeing counts as a write to all of the memory, by one whose clock this is.
    void checkRelease(TrackedMemory &memory, const VectorClock &clock, const HostCall &call);

    HostGuard &guard() { return m_guard; }

private:
    void reportStreamRace(const TrackedMemory &memory, const UnorderedAccess &conflict, const HostCall &call,
                          std::string_view verb);
    void reportHostRace(TrackedMemory &memory, const UnorderedAccess &conflict);

    Streams &m_streams;
    Recorder &m_recorder;
    HostCalls &m_calls;
    bool m_checks;
    HostGuard m_guard;
    std::vector<TrackedMemory *> m_touched;
};

} // namespace warpglass::runtime
