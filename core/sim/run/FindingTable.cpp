#include "core/sim/run/FindingTable.h"

#include "core/base/Wording.h"
#include "core/sim/run/LaunchState.h"

#include <fmt/format.h>

namespace warpglass::sim {
namespace {

Finding findingOf(const LaunchState &launch, const FindingKey &key, const FindingDetails &details)
{
    const ptx::Program &program = *launch.kernel().program;
    const LaunchShape &shape = launch.call().shape;
    const ThreadCoordinates thread = coordinatesOf(details.thread, shape);
    return {.kind = key.kind,
            .location = program.locationOf(key.line),
            .thread = thread,
            .otherLocation = program.locationOf(key.otherLine),
            .otherThread = details.otherThread ? std::optional(coordinatesOf(*details.otherThread, shape))
                                               : std::nullopt,
            .launch = launch.call().id,
            .buffer = key.buffer,
            .index = details.index,
            .message = fmt::format("{} {}", capitalised(toText(thread)), details.action)};
}

} // namespace

std::optional<std::size_t> FindingTable::add(const LaunchState &launch, const FindingKey &key, CaseRank rank,
                                             const std::function<FindingDetails()> &describe)
{
    const LaunchId id = launch.call().id;
    FindingKey unordered = key;
    if (unordered.line < unordered.otherLine) {
        std::swap(unordered.line, unordered.otherLine);
    }
    const auto [place, isNew] = m_indices.try_emplace({id.index, std::move(unordered)}, entries.size());
    Entry &entry = isNew ? entries.emplace_back(Entry{key.level, {.launch = id}}) : entries[place->second];
    if (entry.finding.launch->round != id.round) {
        return std::nullopt;
    }
    if (!entry.rank || rank.outranks(*entry.rank)) {
        FindingDetails details = describe();
        entry.finding = findingOf(launch, key, details);
        entry.hint = std::move(details.hint);
        entry.rank = rank;
    }
    return place->second;
}

Finding FindingTable::Entry::folded(bool endedEarly) const
{
    Finding whole = finding;
    if (threads > 1) {
        whole.count = threads;
        whole.message += fmt::format(" {}{} did the same.", endedEarly ? "At least " : "",
                                     countText(threads - 1, "more thread"));
    }
    if (!hint.empty()) {
        whole.message += ' ' + hint;
    }
    return whole;
}

} // namespace warpglass::sim
