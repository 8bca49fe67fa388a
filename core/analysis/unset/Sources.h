#pragma once

#include "core/analysis/Findings.h"
#include "core/analysis/unset/Doubts.h"

namespace warpglass::analysis {

/// A line at which undefined values are read.
struct Source
{
    enum class Kind : std::uint8_t { Variable, Local, Shared, Heap, Buffer, AbsentLane };

    Kind kind = Kind::Variable;
    int line = 0; ///< 0 while the compiler has only moved a variable about.
    std::string name;
    bool isAlone = true; ///< It is no array.
    std::vector<std::uint32_t> extents;

    auto operator<=>(const Source &) const = default;
};

/// What makes an undefined value matter. Copying one about, and computing with it, do not.
enum class Use : std::uint8_t { Condition, Address, Result, Atomic, Output, Transfer };

/// Numbers the sources, and reports the uses of what came from them.
class Sources
{
public:
    Sources(Findings &findings, bool isStrict)
        : m_findings(findings)
        , m_isStrict(isStrict)
    {}

    /// Whether a value counts as used wherever it cannot be followed any further. Otherwise it is let pass.
    bool isStrict() const { return m_isStrict; }

    SourceId idOf(const Source &source);
    const Source &operator[](SourceId id) const { return m_sources[static_cast<std::size_t>(id)]; }

    /// The same source, at this line if it had none.
    SourceId placed(SourceId id, int line);

    /// A lane of the running warp uses a value at an op.
    void report(const Context &context, const Op &op, unsigned lane, const Provenance &provenance, Use use);

private:
    Findings &m_findings;
    bool m_isStrict;
    std::vector<Source> m_sources{{}};
    std::map<Source, SourceId> m_ids;
};

} // namespace warpglass::analysis
