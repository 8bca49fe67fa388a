#include "core/runtime/Recorder.h"

#include "core/base/Containers.h"
#include "core/platform/Host.h"

namespace warpglass::runtime {

Finding hostFinding(FindingKind kind, const SourceLocation &location, std::string buffer, std::string message)
{
    return {.kind = kind,
            .location = location,
            .buffer = std::move(buffer),
            .message = std::move(message),
            .hostLocation = location};
}

Recorder::Recorder(std::filesystem::path file, bool isSimulated)
    : m_file(std::move(file))
    , m_record{.executable = platform::executablePath(), .startTime = program::steadyTime()}
    , m_clock(m_record.startTime, isSimulated)
{}

bool Recorder::addFinding(Finding finding)
{
    return add(std::move(finding), m_record.outcome.findings);
}

bool Recorder::addNote(Finding note)
{
    return add(std::move(note), m_record.outcome.notes);
}

bool Recorder::add(Finding finding, std::vector<Finding> &list)
{
    constexpr std::size_t mostOfEach = 200;
    const auto [one, other] = std::minmax(finding.location, finding.otherLocation);
    const bool hasRoom = list.size() < mostOfEach || finding.kind == FindingKind::Unchecked;
    if (!hasRoom || !m_known.emplace(finding.kind, one, other, finding.hostLocation, finding.buffer).second) {
        return false;
    }
    list.push_back(std::move(finding));
    markUnsaved();
    return true;
}

void Recorder::addError(cudaError_t code, Finding finding)
{
    m_unaskedErrors[code] = finding;
    addFinding(std::move(finding));
}

void Recorder::excuseError(cudaError_t code)
{
    const auto error = m_unaskedErrors.extract(code);
    std::vector<Finding> &findings = m_record.outcome.findings;
    const auto found = std::ranges::find_if(findings, [&error](const Finding &finding) {
        return error && finding.kind == FindingKind::ApiError && finding.location == error.mapped().location
               && finding.buffer == error.mapped().buffer;
    });
    if (found != findings.end()) {
        m_record.outcome.notes.push_back(std::move(*found));
        findings.erase(found);
        markUnsaved();
    }
}

ProgramCall *Recorder::addCall(CallKind kind, const HostCall &call, double begin)
{
    ++m_record.timeline.callCount;
    if (!hasRoomForCalls()) {
        return nullptr;
    }
    return &m_record.timeline.calls.emplace_back(ProgramCall{.kind = kind,
                                                             .function = call.function,
                                                             .subject = call.kernel,
                                                             .location = call.location,
                                                             .begin = begin,
                                                             .end = now()});
}

MemoryBlockId Recorder::addBlock(const MemoryBlock &block)
{
    std::vector<MemoryBlock> &blocks = m_record.timeline.blocks;
    const auto id = static_cast<MemoryBlockId>(blocks.size());
    if (hasRoomForCalls()) {
        blocks.push_back(block);
    }
    return id;
}

Result<> Recorder::save(const std::vector<Finding> &notes, bool withTimeline)
{
    m_isUnsaved = false;
    Timeline timeline = std::exchange(m_record.timeline, {});
    protocol::ProcessRecord saved = m_record;
    saved.timeline = withTimeline ? timeline : Timeline{.callCount = timeline.callCount};
    m_record.timeline = std::move(timeline);
    appendTo(saved.outcome.notes, notes);
    return program::saveMessage(m_file, std::move(saved));
}

} // namespace warpglass::runtime
