#include "core/runtime/checks/Habits.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::runtime {

void Habits::launched(const HostCall &call, Epoch epoch, std::span<TrackedMemory *const> touched)
{
    m_lastLaunch = &call;
    m_lastLaunchEpoch = epoch;
    m_isTimingLaunch = m_hasStartedTimer;
    m_mindsClock = true;
    for (TrackedMemory *memory : touched) {
        if (!memory->writes.isEmpty() && memory->isOnHost()) {
            collected();
        } else if (!memory->writes.isEmpty()) {
            m_lastWrite = {&call, memory->shared_from_this()};
        }
    }
}

void Habits::copiedNeedlessly(const HostCall &call, const TrackedMemory &target)
{
    constexpr int timesToNote = 3;
    if (++m_needlessCopies[&call] == timesToNote) {
        m_recorder.addNote(hostFinding(
            FindingKind::NeedlessCopy, call.location, target.block.name,
            fmt::format("{} copies to {} what it holds already, again and again. Device memory keeps its "
                        "contents between launches, so copy once, before the loop.",
                        call.function, target.block.title())));
    }
}

void Habits::copiedUnset(const HostCall &call, const TrackedMemory &source, std::uint64_t offset)
{
    m_recorder.addNote(hostFinding(
        FindingKind::Unwritten, call.location, source.block.name,
        fmt::format("{} copies memory to the host that nothing has written. The first of it is {}. {}",
                    call.function, source.placeText(offset), source.origin())));
}

/// Only the first reading after each launch is looked at, since a program may read the clock in a tight loop.
void Habits::readClock(HostCalls &calls)
{
    const SourceLocation location = calls.currentLine();
    if (!location) {
        return;
    }
    m_mindsClock = false;
    m_hasStartedTimer = true;
    if (std::exchange(m_isTimingLaunch, false) && !m_hostClock.covers(m_lastLaunchEpoch)) {
        Finding note = hostFinding(
            FindingKind::HostTimer, location, {},
            fmt::format(
                "The host reads its clock without having waited for {}, so on a GPU it times only the "
                "start of that. Call `cudaDeviceSynchronize()` first, or time it with events.",
                m_lastLaunch->title()));
        note.otherLocation = m_lastLaunch->location;
        m_recorder.addNote(std::move(note));
    }
}

void Habits::conclude(const ProgramMemory &memory)
{
    if (const auto &[launch, written] = m_lastWrite; launch != nullptr && !m_hasCollected) {
        m_recorder.addNote(hostFinding(
            FindingKind::Uncollected, launch->location, written->block.name,
            fmt::format("The launch of {} writes {}, but the program copies nothing back to the host. "
                        "Fetch results with `cudaMemcpy` and `cudaMemcpyDeviceToHost`.",
                        launch->kernel, written->block.title())));
    }
    noteLeaks(memory);
}

void Habits::noteLeaks(const ProgramMemory &memory)
{
    std::map<std::pair<SourceLocation, std::string>, std::vector<const TrackedMemory *>> leaks;
    for (const TrackedMemory *each : memory.live()) {
        if (each->variableSymbol.empty() && !each->isRegistered) {
            leaks[{each->block.location, each->block.name}].push_back(each);
        }
    }
    for (const auto &[key, all] : leaks) {
        const MemoryBlock &block = all.front()->block;
        const std::string more = all.size() > 1 ? fmt::format(", nor {} from the same line",
                                                              countText(all.size() - 1, "more allocation"))
                                                : "";
        Finding note =
            hostFinding(FindingKind::Leak, block.location, block.name,
                        fmt::format("The program never frees {} ({} of {}){}. Call `{}`.", block.title(),
                                    bytesText(block.bytes), memoryText(block.kind), more,
                                    block.kind == MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree"));
        note.count = all.size();
        m_recorder.addNote(std::move(note));
    }
}

} // namespace warpglass::runtime
