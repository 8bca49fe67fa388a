#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/unset/Definedness.h"

namespace warpglass::analysis {

/// A line at which undefined values are read.
struct UndefinedSource
{
    enum class Kind : std::uint8_t { Variable, Local, Shared, Heap, Buffer, AbsentLane };

    Kind kind = Kind::Variable;
    LineId line = LineId::None; ///< None while the compiler has only moved a variable about.
    std::string name;
    bool isAlone = true; ///< It is no array.
    std::vector<std::uint32_t> extents;

    auto operator<=>(const UndefinedSource &) const = default;
};

/// What makes an undefined value matter. Copying one about, and computing with it, do not.
enum class UseKind : std::uint8_t { Condition, Address, Result, Atomic, Output, Transfer };

/// Numbers the sources, and reports the uses of what came from them.
class UndefinedSources
{
public:
    UndefinedSources(FindingCollector &findings, bool isStrict)
        : m_findings(findings)
        , m_isStrict(isStrict)
    {}

    /// Whether a value counts as used wherever it cannot be followed any further. Otherwise it is let pass.
    bool isStrict() const { return m_isStrict; }

    UndefinedSourceId idOf(const UndefinedSource &source);
    const UndefinedSource &operator[](UndefinedSourceId id) const
    {
        return m_sources[static_cast<std::size_t>(id)];
    }

    /// The same source, at this line if it had none.
    UndefinedSourceId placed(UndefinedSourceId id, LineId line);

    /// A lane of the running warp uses a value at an op.
    void report(const Context &context, const Op &op, unsigned lane, const UndefinedOrigin &origin,
                UseKind use);

private:
    FindingCollector &m_findings;
    bool m_isStrict;
    std::vector<UndefinedSource> m_sources{{}};
    std::map<UndefinedSource, UndefinedSourceId> m_ids;
};

} // namespace warpglass::analysis
