#include "core/analysis/unset/Sources.h"

#include <fmt/format.h>

namespace warpglass::analysis {
namespace {

std::string_view consequenceOf(Use use)
{
    constexpr std::array<std::string_view, 6> words{
        "decides a branch",    "goes into an address", "goes into a result",
        "goes into an atomic", "is printed",           "is moved by a matrix load or an asynchronous copy"};
    return words[static_cast<std::size_t>(use)];
}

std::string_view cureFor(Source::Kind kind)
{
    switch (kind) {
    case Source::Kind::Shared:
        return "Shared memory does not start as zeros. Does some thread write each element, with a "
               "`__syncthreads()` before it is read?";
    case Source::Kind::Heap:
        return "Memory from `malloc` or `new` does not start as zeros.";
    case Source::Kind::Buffer:
        return "Memory from `cudaMalloc` does not start as zeros. Write it first, or clear it as "
               "`cudaMemset` would.";
    case Source::Kind::AbsentLane:
        return "Does every lane that is read from exist, and is it in the mask?";
    default:
        return "Variables do not start as zero. Is an initial value missing?";
    }
}

std::string deedOf(const Source &source, const Provenance &provenance)
{
    if (source.kind == Source::Kind::AbsentLane) {
        return fmt::format("shuffled a value from lane {}, which took no part", provenance.index);
    }
    const std::string what =
        source.name.empty() ? "a variable"
                            : Element{source.name, provenance.index, source.isAlone, source.extents}.text();
    return fmt::format("read {} before anything had written it", what);
}

} // namespace

SourceId Sources::idOf(const Source &source)
{
    const auto [entry, isNew] = m_ids.try_emplace(source, static_cast<SourceId>(m_sources.size()));
    if (isNew) {
        m_sources.push_back(source);
    }
    return entry->second;
}

SourceId Sources::placed(SourceId id, int line)
{
    if ((*this)[id].line != 0) {
        return id;
    }
    Source source = (*this)[id];
    source.line = line;
    return idOf(source);
}

void Sources::report(const Context &context, const Op &op, unsigned lane, const Provenance &provenance,
                     Use use)
{
    const int line = lineAt(context, op, lane);
    const Source &source = (*this)[placed(provenance.source, line)];
    const bool isShuffle = source.kind == Source::Kind::AbsentLane;
    const Topic topic{.kind = isShuffle ? FindingKind::Barrier : FindingKind::Uninitialized,
                      .line = source.line,
                      .buffer = source.name};
    const Party reader{*context.block, provenance.thread / warpSize, laneBit(provenance.thread % warpSize)};
    m_findings.add(topic, reader, [&] {
        const std::string where = line == source.line ? "" : fmt::format(" at line {}", line);
        return Story{.thread = {context.block->number, provenance.thread},
                     .deed = fmt::format("{}, and the value {}{}.", deedOf(source, provenance),
                                         consequenceOf(use), where),
                     .hint = std::string(cureFor(source.kind)),
                     .index = source.isAlone ? std::nullopt : std::optional(provenance.index)};
    });
}

} // namespace warpglass::analysis
