#include "core/analysis/unset/UndefinedSources.h"

#include <fmt/format.h>

namespace warpglass::analysis {
namespace {

std::string_view consequenceOf(UseKind use)
{
    constexpr std::array<std::string_view, 6> words{
        "decides a branch",    "goes into an address", "goes into a result",
        "goes into an atomic", "is printed",           "is moved by a matrix load or an asynchronous copy"};
    return words[static_cast<std::size_t>(use)];
}

std::string_view cureFor(UndefinedSource::Kind kind)
{
    switch (kind) {
    case UndefinedSource::Kind::Shared:
        return "Shared memory does not start as zeros. Does some thread write each element, with a "
               "`__syncthreads()` before it is read?";
    case UndefinedSource::Kind::Heap:
        return "Memory from `malloc` or `new` does not start as zeros.";
    case UndefinedSource::Kind::Buffer:
        return "Memory from `cudaMalloc` and its like does not start as zeros. Write it first, or clear it "
               "as `cudaMemset` would.";
    case UndefinedSource::Kind::AbsentLane:
        return "Does every lane that is read from exist, and is it in the mask?";
    default:
        return "Variables do not start as zero. Is an initial value missing?";
    }
}

std::string actionOf(const UndefinedSource &source, const UndefinedOrigin &origin)
{
    if (source.kind == UndefinedSource::Kind::AbsentLane) {
        return fmt::format("shuffled a value from lane {}, which took no part", origin.index);
    }
    const std::string what =
        source.name.empty() ? "a variable"
                            : ArrayElement{source.name, origin.index, source.isAlone, source.extents}.text();
    return fmt::format("read {} before anything had written it", what);
}

} // namespace

UndefinedSourceId UndefinedSources::idOf(const UndefinedSource &source)
{
    const auto [entry, isNew] = m_ids.try_emplace(source, static_cast<UndefinedSourceId>(m_sources.size()));
    if (isNew) {
        m_sources.push_back(source);
    }
    return entry->second;
}

UndefinedSourceId UndefinedSources::placed(UndefinedSourceId id, LineId line)
{
    if ((*this)[id].line != LineId::None) {
        return id;
    }
    UndefinedSource source = (*this)[id];
    source.line = line;
    return idOf(source);
}

void UndefinedSources::report(const Context &context, const Op &op, unsigned lane,
                              const UndefinedOrigin &origin, UseKind use)
{
    const LineId line = lineAt(context, op, lane);
    const UndefinedSource &source = (*this)[placed(origin.source, line)];
    const bool isShuffle = source.kind == UndefinedSource::Kind::AbsentLane;
    const FindingKey findingKey{.kind = isShuffle ? FindingKind::Barrier : FindingKind::Uninitialized,
                                .line = source.line,
                                .buffer = source.name};
    const WarpLanes reader{*context.block, origin.thread / warpSize, laneBit(origin.thread % warpSize)};
    m_findings.add(findingKey, reader, [&] {
        const std::string where = line == source.line ? "" : " at " + lineText(context, line);
        return FindingDetails{.thread = {context.block->number, origin.thread},
                              .action = fmt::format("{}, and the value {}{}.", actionOf(source, origin),
                                                    consequenceOf(use), where),
                              .hint = std::string(cureFor(source.kind)),
                              .index = source.isAlone ? std::nullopt : std::optional(origin.index)};
    });
}

} // namespace warpglass::analysis
