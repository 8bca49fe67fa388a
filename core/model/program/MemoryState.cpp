#include "core/model/program/MemoryState.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace warpglass {
namespace {

void overwrite(std::vector<WrittenStretch> &stretches, WrittenStretch added)
{
    std::vector<WrittenStretch> kept;
    for (const WrittenStretch &old : stretches) {
        if (old.writer == added.writer && old.begin <= added.end && added.begin <= old.end) {
            added = {std::min(old.begin, added.begin), std::max(old.end, added.end), added.writer};
            continue;
        }
        kept.push_back({old.begin, std::min(old.end, added.begin), old.writer});
        kept.push_back({std::max(old.begin, added.end), old.end, old.writer});
    }
    kept.push_back(added);
    std::erase_if(kept, [](const WrittenStretch &stretch) { return stretch.begin >= stretch.end; });
    std::ranges::sort(kept, {}, &WrittenStretch::begin);
    stretches = std::move(kept);
}

} // namespace

std::vector<BlockState> memoryAfter(const Timeline &timeline, std::size_t call)
{
    constexpr std::size_t mostStretches = 256; // No picture could show more.
    std::map<MemoryBlockId, BlockState> states;
    const auto stateOf = [&states](MemoryBlockId block) -> BlockState & {
        return states.try_emplace(block, BlockState{block}).first->second;
    };
    for (std::size_t index = 0; index <= call; ++index) {
        const ProgramCall &made = timeline.calls[index];
        for (const MemorySpan &span : made.reads) {
            stateOf(span.block).isRead = index == call;
        }
        for (const MemorySpan &span : made.writes) {
            BlockState &state = stateOf(span.block);
            state.isWritten = index == call;
            state.isFreed = made.kind == CallKind::Free;
            if (state.isFreed && index != call) {
                states.erase(span.block);
            } else if (!state.isFreed && made.kind != CallKind::Allocate) {
                const bool isCrowded = state.stretches.size() >= mostStretches;
                overwrite(state.stretches,
                          {isCrowded ? std::min(span.begin, state.stretches.back().begin) : span.begin,
                           span.end, made.kind});
            }
        }
    }
    const auto inOrder = std::views::values(states);
    return {inOrder.begin(), inOrder.end()};
}

} // namespace warpglass
