#include "core/analysis/races/CopiesInFlight.h"

#include "core/sim/memory/AccessVerb.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::analysis {
namespace {

constexpr unsigned wordBytes = 4;

template <class Words>
auto wordsAt(Words &words, std::uint64_t address, unsigned bytes)
{
    return std::span(words).subspan((address & sim::address::sharedOffsetMask) / wordBytes,
                                    std::max(1U, bytes / wordBytes));
}

} // namespace

void CopiesInFlight::start(const Context &context, const MemoryAccess &target, LineId line)
{
    m_words.resize(context.block->shared.size() * warpSize);
    for (const unsigned lane : LanesOf(target.lanes)) {
        std::ranges::fill(wordsAt(m_words, target.addressOf(lane), target.bytes),
                          Copy{line, threadOf(context, lane).thread, true});
    }
}

CopiesInFlight::Copy CopiesInFlight::finish(const sim::PendingCopy &copy)
{
    const std::span words = wordsAt(m_words, copy.target, copy.bytes);
    const Copy started = words.front();
    for (Copy &word : words) {
        word.isPending = false;
    }
    return started;
}

bool CopiesInFlight::reportEarlyAccess(const Context &context, const MemoryAccess &access, LineId line,
                                       FindingCollector &findings) const
{
    bool isFound = false;
    for (const unsigned lane : LanesOf(access.lanes)) {
        const std::span words = wordsAt(m_words, access.addressOf(lane), access.bytes);
        const auto copy = std::ranges::find(words, true, &Copy::isPending);
        if (copy == words.end()) {
            continue;
        }
        const ArrayElement element =
            elementAt(context, access, access.offsetOf(lane) + (copy - words.begin()) * wordBytes);
        const auto describe = [&] {
            const ThreadId copier{context.block->number, copy->thread};
            return FindingDetails{
                threadOf(context, lane),
                fmt::format("{} {} while the asynchronous copy that {} began at {} was still pending.",
                            sim::verbOf(access.kind), element.text(), threadText(context, copier),
                            lineText(context, copy->line)),
                "A copy arrives only when it is waited for. Is the wait missing, or does it leave this "
                "group pending?",
                element.index, copier};
        };
        findings.addRace(context, laneBit(lane), line, copy->line, element.name, describe,
                         FindingCollector::fullInsight);
        isFound = true;
    }
    return isFound;
}

bool CopiesInFlight::reportOverwrittenSource(const Context &context, const MemoryAccess &access, LineId line,
                                             FindingCollector &findings) const
{
    bool isFound = false;
    for (const sim::PendingCopy &copy : context.warp->copies) {
        const std::uint64_t offset = copy.source - access.region.start;
        for (const unsigned lane : LanesOf(offset < access.region.bytes ? access.lanes : 0)) {
            if (access.offsetOf(lane) >= offset + copy.bytes
                || offset >= access.offsetOf(lane) + access.bytes) {
                continue;
            }
            const LineId begun = wordsAt(m_words, copy.target, copy.bytes).front().line;
            const ArrayElement element = elementAt(context, access, access.offsetOf(lane));
            const auto describe = [&] {
                return FindingDetails{
                    threadOf(context, lane),
                    fmt::format("{} {} while the asynchronous copy that began at {} could still read it.",
                                sim::verbOf(access.kind), element.text(), lineText(context, begun)),
                    "A copy reads its source at any time up to its wait.", element.index,
                    threadOf(context, copy.lane)};
            };
            findings.addRace(context, laneBit(lane), line, begun, element.name, describe,
                             FindingCollector::fullInsight);
            isFound = true;
        }
    }
    return isFound;
}

} // namespace warpglass::analysis
