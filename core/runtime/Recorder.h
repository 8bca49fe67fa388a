#pragma once

#include "core/program/RunFolder.h"
#include "core/runtime/ApiResult.h"
#include "core/runtime/HostCalls.h"
#include "core/runtime/ProgramClock.h"

#include <set>

namespace warpglass::runtime {

/// A finding or a note about a line of host code. `buffer` is the name of the memory that it is about, if
/// any.
Finding hostFinding(FindingKind kind, const SourceLocation &location, std::string buffer,
                    std::string message);

/// Gathers the ProcessRecord. Its size does not depend on how long the program runs.
class Recorder
{
public:
    Recorder(std::filesystem::path file, bool isSimulated);

    /// These drop what has been said already of the same lines and memory. They return whether it was new.
    bool addFinding(Finding finding);
    bool addNote(Finding note);

    /// A finding about a call that failed, until the program asks about that code and so makes it a note.
    void addError(cudaError_t code, Finding finding);
    void excuseError(cudaError_t code);

    bool hasFindings() const { return !m_record.outcome.findings.empty(); }

    /// Null once the timeline is full. It is valid until the next is added.
    ProgramCall *addCall(CallKind kind, const HostCall &call, double begin);

    /// One that comes after the timeline is full gets an id that nothing will show.
    MemoryBlockId addBlock(const MemoryBlock &block);

    bool hasRoomForCalls() const { return m_record.timeline.calls.size() < Timeline::mostCalls; }

    ProgramClock &clock() { return m_clock; }
    double now() const { return m_clock.now(); }

    protocol::ProcessRecord &record() { return m_record; }

    /// The program may end at any moment without a word, so whatever bears on the verdict is saved soon.
    void markUnsaved() { m_isUnsaved = true; }
    bool isUnsaved() const { return m_isUnsaved; }

    /// `notes` are for this once.
    Result<> save(const std::vector<Finding> &notes, bool withTimeline);

private:
    bool add(Finding finding, std::vector<Finding> &list);

    std::filesystem::path m_file;
    protocol::ProcessRecord m_record;
    ProgramClock m_clock;
    std::set<std::tuple<FindingKind, SourceLocation, SourceLocation, SourceLocation, std::string>> m_known;
    std::map<cudaError_t, Finding> m_unaskedErrors; ///< The latest with each code.
    bool m_isUnsaved = true;
};

} // namespace warpglass::runtime
