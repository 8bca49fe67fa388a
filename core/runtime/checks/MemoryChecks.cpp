#include "core/runtime/checks/MemoryChecks.h"

namespace warpglass::runtime {
namespace {

std::string_view verbOf(AccessMode mode)
{
    return mode.isWrite ? "writes" : "reads";
}

Finding raceAt(const TrackedMemory &memory, const UnorderedAccess &conflict, const SourceLocation &location)
{
    const std::size_t elementBytes = memory.elementBytes();
    return {.kind = FindingKind::Race,
            .location = location,
            .otherLocation = conflict.earlier.call->location,
            .buffer = memory.block.name,
            .index = elementBytes != 0 ? std::optional<std::int64_t>(conflict.offset / elementBytes)
                                       : std::nullopt,
            .hostLocation = location};
}

} // namespace

MemoryChecks::MemoryChecks(Streams &streams, Recorder &recorder, HostCalls &calls, bool checks)
    : m_streams(streams)
    , m_recorder(recorder)
    , m_calls(calls)
    , m_checks(checks)
    , m_guard(streams.hostClock(), std::bind_front(&MemoryChecks::reportHostRace, this))
{}

void MemoryChecks::commit(const CudaStream &stream, const HostCall &call, ProgramCall *shown)
{
    for (TrackedMemory *memory : m_touched) {
        if (const auto conflict = memory->history.commit(stream.epoch(), call, stream.clock,
                                                         m_streams.hostClock(), memory->written)) {
            reportStreamRace(*memory, *conflict, call, verbOf(conflict->later));
        }
        if (m_checks && memory->isOnHost()) {
            m_guard.addPending(*memory, stream.epoch());
        }
        if (shown != nullptr && !memory->reads.isEmpty()) {
            shown->reads.push_back({memory->id, memory->reads.begin, memory->reads.end});
        }
        if (shown != nullptr && !memory->writes.isEmpty()) {
            shown->writes.push_back({memory->id, memory->writes.begin, memory->writes.end});
        }
        for (const ByteRange &range : std::exchange(memory->unsetWrites, {})) {
            memory->written.remove(range.begin, range.end - range.begin);
        }
        memory->version += memory->writes.isEmpty() ? 0 : 1;
        memory->reads = {};
        memory->writes = {};
    }
    m_touched.clear();
    m_guard.restore();
}

void MemoryChecks::checkRelease(TrackedMemory &memory, const VectorClock &clock, const HostCall &call)
{
    if (const auto conflict = memory.history.conflictWith(0, memory.block.bytes, true, clock)) {
        reportStreamRace(memory, *conflict, call, "frees");
    }
}

void MemoryChecks::reportStreamRace(const TrackedMemory &memory, const UnorderedAccess &conflict,
                                    const HostCall &call, std::string_view verb)
{
    Finding race = raceAt(memory, conflict, call.location);
    race.message =
        fmt::format("{} {} {}, which {} {} in another stream, and nothing orders the two. {} Put both in one "
                    "stream, or record an event after the first and let the second's stream wait for it with "
                    "`cudaStreamWaitEvent`.",
                    call.subject(), verb, memory.placeText(conflict.offset), conflict.earlier.call->title(),
                    verbOf(conflict.earlier.mode), memory.origin());
    m_recorder.addFinding(std::move(race));
}

/// The host may poll what a kernel writes as volatile or with an atomic of the system's scope, and has then
/// seen that kernel get so far.
void MemoryChecks::reportHostRace(TrackedMemory &memory, const UnorderedAccess &conflict)
{
    if (conflict.earlier.mode.atomicity == Atomicity::System) {
        VectorClock seen;
        seen.add(conflict.earlier.epoch);
        m_streams.joinHost(seen);
        return;
    }
    Finding race = raceAt(memory, conflict, m_calls.currentLine());
    race.message = fmt::format(
        "The host {} {}, which {} {}, and has not waited for that. {} That call returns before its "
        "work is done: call `cudaDeviceSynchronize()` first, or wait for its stream.",
        verbOf(conflict.later), memory.placeText(conflict.offset), conflict.earlier.call->title(),
        verbOf(conflict.earlier.mode), memory.origin());
    m_recorder.addFinding(std::move(race));
}

} // namespace warpglass::runtime
