#include "core/analysis/FindingCollector.h"

#include <algorithm>

namespace warpglass::analysis {

using FindingEntry = sim::FindingTable::Entry;

namespace {

void writeEntries(std::vector<FindingEntry> entries, JobOutcome &outcome)
{
    std::ranges::stable_sort(entries, {}, [](const FindingEntry &entry) { return entry.finding.kind; });
    for (const FindingEntry &entry : entries) {
        (entry.level == FindingLevel::Note ? outcome.notes : outcome.findings).push_back(entry.folded());
    }
}

} // namespace

void FindingCollector::add(const FindingKey &findingKey, const WarpLanes &warpLanes,
                           const std::function<FindingDetails()> &describe, int insight)
{
    bool isReported = false;
    const std::optional<std::size_t> index = m_table.add(*m_launch, findingKey, {insight}, [&] {
        isReported = true;
        return describe();
    });
    if (!index) {
        return;
    }
    m_states.resize(m_table.entries.size());
    EntryState &state = m_states[*index];
    if (isReported && m_clock) {
        state.moment = m_clock();
    }
    Counted &counted = state.counted.take(warpLanes.block);
    if (counted.block != warpLanes.block.number) {
        counted = {warpLanes.block.number};
    }
    m_table.entries[*index].threads += std::popcount(warpLanes.lanes & ~counted.warps[warpLanes.warp]);
    counted.warps[warpLanes.warp] |= warpLanes.lanes;
}

void FindingCollector::addRace(const Context &context, LaneMask lanes, LineId line, LineId otherLine,
                               const std::string &buffer, const std::function<FindingDetails()> &describe,
                               int insight)
{
    add({FindingLevel::Finding, FindingKind::Race, line, otherLine, buffer},
        {*context.block, context.warp->index, lanes}, describe, insight);
}

void FindingCollector::addNote(FindingKind kind, const Context &context, const Op &op, LaneMask lanes,
                               std::string_view action, std::string_view hint)
{
    if (lanes == 0) {
        return;
    }
    const unsigned lane = firstLane(lanes);
    add({FindingLevel::Note, kind, lineAt(context, op, lane)}, {*context.block, context.warp->index, lanes},
        [&] { return FindingDetails{threadOf(context, lane), std::string(action), std::string(hint)}; });
}

void FindingCollector::addNote(Finding note)
{
    note.launch = m_launch->call().id;
    m_table.entries.push_back({FindingLevel::Note, std::move(note)});
    m_states.emplace_back();
}

bool FindingCollector::hasFindings() const
{
    return std::ranges::count(m_table.entries, FindingLevel::Finding, &FindingEntry::level) != 0;
}

void FindingCollector::demote(FindingKind kind, FindingKind noteKind, const std::string &hint)
{
    for (FindingEntry &entry : m_table.entries) {
        if (entry.level == FindingLevel::Finding && entry.finding.kind == kind) {
            entry.level = FindingLevel::Note;
            entry.finding.kind = noteKind;
            entry.hint = hint;
        }
    }
}

void FindingCollector::writeTo(JobOutcome &outcome) const
{
    writeEntries(m_table.entries, outcome);
}

void FindingCollector::writeNewTo(JobOutcome &outcome)
{
    const auto fresh =
        std::span(m_table.entries).subspan(std::exchange(m_writtenCount, m_table.entries.size()));
    writeEntries({fresh.begin(), fresh.end()}, outcome);
}

std::vector<DatedFinding> FindingCollector::dated() const
{
    std::vector<DatedFinding> all;
    all.reserve(m_states.size());
    for (std::size_t index = 0; index < m_states.size(); ++index) {
        all.push_back({m_table.entries[index].folded(), m_states[index].moment});
    }
    return all;
}

} // namespace warpglass::analysis
