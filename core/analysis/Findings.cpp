#include "core/analysis/Findings.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::analysis {

void Findings::launchStarted(const sim::Launch &launch)
{
    m_shape = launch.call().shape;
    ++m_launch;
}

void Findings::add(const Topic &topic, const Party &party, const std::function<Story()> &tell, int insight)
{
    Topic key = topic;
    if (key.line < key.otherLine) {
        std::swap(key.line, key.otherLine);
    }
    const auto [place, isNew] = m_places.try_emplace(std::move(key), m_entries.size());
    if (isNew) {
        m_entries.push_back({.weight = topic.weight, .launch = m_launch});
    }
    Entry &entry = m_entries[place->second];
    if (entry.launch != m_launch) {
        return;
    }
    if (insight > entry.insight) {
        entry.insight = insight;
        retell(entry, topic, tell());
    }
    Counted &counted = entry.counted.take(party.block);
    if (counted.block != party.block.number) {
        counted = {party.block.number};
    }
    entry.threads += std::popcount(party.lanes & ~counted.warps[party.warp]);
    counted.warps[party.warp] |= party.lanes;
}

void Findings::retell(Entry &entry, const Topic &topic, Story story) const
{
    const auto known = [](int line) { return line != 0 ? std::optional(line) : std::nullopt; };
    std::string message = fmt::format("{} {}", threadText(m_shape, story.thread), story.deed);
    message.front() = 'T';
    entry.finding = {.kind = topic.kind,
                     .line = known(topic.line),
                     .otherLine = known(topic.otherLine),
                     .block = indexAt(m_shape.grid, story.thread.block),
                     .thread = indexAt(m_shape.block, story.thread.thread),
                     .buffer = topic.buffer,
                     .index = story.index,
                     .message = std::move(message)};
    entry.hint = std::move(story.hint);
    entry.moment = m_clock ? m_clock() : Moment::Start;
}

void Findings::addNote(Finding note)
{
    m_entries.push_back({.weight = Weight::Note, .finding = std::move(note)});
}

bool Findings::hasFindings() const
{
    return std::ranges::count(m_entries, Weight::Finding, &Entry::weight) != 0;
}

void Findings::demote(FindingKind kind, FindingKind noteKind, const std::string &hint)
{
    for (Entry &entry : m_entries) {
        if (entry.weight == Weight::Finding && entry.finding.kind == kind) {
            entry.weight = Weight::Note;
            entry.finding.kind = noteKind;
            entry.hint = hint;
        }
    }
}

void Findings::writeTo(LaunchOutcome &outcome) const
{
    std::vector<const Entry *> entries;
    std::ranges::transform(m_entries, std::back_inserter(entries), [](const Entry &entry) { return &entry; });
    std::ranges::stable_sort(entries, {}, [](const Entry *entry) { return entry->finding.kind; });
    for (const Entry *entry : entries) {
        (entry->weight == Weight::Note ? outcome.notes : outcome.findings).push_back(entry->told());
    }
}

std::vector<DatedFinding> Findings::dated() const
{
    std::vector<DatedFinding> all;
    all.reserve(m_entries.size());
    for (const Entry &entry : m_entries) {
        all.push_back({entry.told(), entry.moment});
    }
    return all;
}

Finding Findings::Entry::told() const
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
