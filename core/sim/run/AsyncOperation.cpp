#include "core/sim/run/AsyncOperation.h"

#include "core/sim/memory/Address.h"

#include <algorithm>

namespace warpglass::sim {

AsyncFootprint::AsyncFootprint(std::vector<AsyncSpan> unsorted, std::uint32_t blockRank)
    : rank(blockRank)
{
    std::ranges::sort(unsorted, {}, &AsyncSpan::address);
    for (const AsyncSpan &span : unsorted) {
        if (spans.empty() || span.address > spans.back().end()) {
            spans.push_back(span);
        } else if (span.end() > spans.back().end()) {
            spans.back().bytes = span.end() - spans.back().address;
        }
    }
}

bool AsyncFootprint::isShared() const
{
    return !spans.empty() && address::kindOf(spans.front().address) == address::Kind::Shared;
}

std::optional<std::uint64_t> AsyncFootprint::overlap(AsyncSpan span, std::uint32_t blockRank) const
{
    if (spans.empty() || span.end() <= spans.front().address || span.address >= spans.back().end()
        || (isShared() && blockRank != rank)) {
        return std::nullopt;
    }
    const auto next = std::ranges::upper_bound(spans, span.address, {}, &AsyncSpan::end);
    return next->address < span.end() ? std::optional(std::max(next->address, span.address)) : std::nullopt;
}

std::optional<std::uint64_t> AsyncFootprint::overlap(const AsyncFootprint &other) const
{
    if (spans.empty()) {
        return std::nullopt;
    }
    auto span = std::ranges::upper_bound(other.spans, spans.front().address, {}, &AsyncSpan::end);
    for (; span != other.spans.end() && span->address < spans.back().end(); ++span) {
        if (const auto address = overlap(*span, other.rank)) {
            return address;
        }
    }
    return std::nullopt;
}

} // namespace warpglass::sim
