#include "core/analysis/FindingCollector.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::analysis {

void FindingCollector::launchStarted(const sim::LaunchState &launch)
{
    m_shape = launch.call().shape;
    ++m_launch;
}

void FindingCollector::add(const FindingKey &findingKey, const WarpLanes &warpLanes,
                           const std::function<FindingDetails()> &tell, int insight)
{
    FindingKey key = findingKey;
    if (key.line < key.otherLine) {
        std::swap(key.line, key.otherLine);
    }
    const auto [place, isNew] = m_places.try_emplace(std::move(key), m_entries.size());
    if (isNew) {
        m_entries.push_back({.weight = findingKey.weight, .launch = m_launch});
    }
    Entry &entry = m_entries[place->second];
    if (entry.launch != m_launch) {
        return;
    }
    if (insight > entry.insight) {
        entry.insight = insight;
        retell(entry, findingKey, tell());
    }
    Counted &counted = entry.counted.take(warpLanes.block);
    if (counted.block != warpLanes.block.number) {
        counted = {warpLanes.block.number};
    }
    entry.threads += std::popcount(warpLanes.lanes & ~counted.warps[warpLanes.warp]);
    counted.warps[warpLanes.warp] |= warpLanes.lanes;
}

void FindingCollector::retell(Entry &entry, const FindingKey &findingKey, FindingDetails details) const
{
    const auto known = [](int line) { return line != 0 ? std::optional(line) : std::nullopt; };
    std::string message = fmt::format("{} {}", threadText(m_shape, details.thread), details.warpAccess);
    message.front() = 'T';
    entry.finding = {.kind = findingKey.kind,
                     .line = known(findingKey.line),
                     .otherLine = known(findingKey.otherLine),
                     .block = indexAt(m_shape.grid, details.thread.block),
                     .thread = indexAt(m_shape.block, details.thread.thread),
                     .buffer = findingKey.buffer,
                     .index = details.index,
                     .message = std::move(message)};
    entry.hint = std::move(details.hint);
    entry.moment = m_clock ? m_clock() : Moment::Start;
}

void FindingCollector::addNote(Finding note)
{
    m_entries.push_back({.weight = FindingLevel::Note, .finding = std::move(note)});
}

bool FindingCollector::hasFindings() const
{
    return std::ranges::count(m_entries, FindingLevel::Finding, &Entry::weight) != 0;
}

void FindingCollector::demote(FindingKind kind, FindingKind noteKind, const std::string &hint)
{
    for (Entry &entry : m_entries) {
        if (entry.weight == FindingLevel::Finding && entry.finding.kind == kind) {
            entry.weight = FindingLevel::Note;
            entry.finding.kind = noteKind;
            entry.hint = hint;
        }
    }
}

void FindingCollector::writeTo(LaunchOutcome &outcome) const
{
    std::vector<const Entry *> entries;
    std::ranges::transform(m_entries, std::back_inserter(entries), [](const Entry &entry) { return &entry; });
    std::ranges::stable_sort(entries, {}, [](const Entry *entry) { return entry->finding.kind; });
    for (const Entry *entry : entries) {
        (entry->weight == FindingLevel::Note ? outcome.notes : outcome.findings).push_back(entry->told());
    }
}

std::vector<DatedFinding> FindingCollector::dated() const
{
    std::vector<DatedFinding> all;
    all.reserve(m_entries.size());
    for (const Entry &entry : m_entries) {
        all.push_back({entry.told(), entry.moment});
    }
    return all;
}

Finding FindingCollector::Entry::told() const
{
    Finding whole = finding;
    if (threads > 1) {
        whole.count = threads;
        whole.message += fmt::format(" {} did the same.", countText(threads - 1, "more thread"));
    }
    if (!hint.empty()) {
        whole.message += ' ' + hint;
    }
    return whole;
}

} // namespace warpglass::analysis
