#pragma once

#include "core/analysis/Places.h"
#include "core/model/JobOutcome.h"
#include "core/model/debug/DebugView.h"

#include <functional>

namespace warpglass::analysis {

using sim::FindingDetails;
using sim::FindingKey;
using sim::FindingLevel;

/// Some lanes of one warp.
struct WarpLanes
{
    const sim::Block &block;
    unsigned warp = 0;
    LaneMask lanes = 0;
};

/// Collects what the checks find in a FindingTable, and counts the threads of each finding.
class FindingCollector : public sim::Observer
{
public:
    using Clock = std::function<Moment()>;

    /// The insight of a case whose cause is certain.
    static constexpr int fullInsight = std::numeric_limits<int>::max();

    sim::Subscriptions subscriptions() const override { return {}; }

    void launchStarted(const sim::LaunchState &launch) override { m_launch = &launch; }

    /// Dates the case that each finding reports.
    void setClock(Clock clock) { m_clock = std::move(clock); }

    /// Each thread counts once. `describe` is only called for a new key, or for a case with more `insight`
    /// into the cause than those before it.
    void add(const FindingKey &findingKey, const WarpLanes &warpLanes,
             const std::function<FindingDetails()> &describe, int insight = 0);

    /// The same for a race of some lanes of the running warp.
    void addRace(const Context &context, LaneMask lanes, LineId line, LineId otherLine,
                 const std::string &buffer, const std::function<FindingDetails()> &describe, int insight = 0);

    /// A note on some lanes of the running warp, at the op's line. Nothing if there are no lanes.
    void addNote(FindingKind kind, const Context &context, const Op &op, LaneMask lanes,
                 std::string_view action, std::string_view hint);

    /// A note on the current launch that is about no thread in particular.
    void addNote(Finding note);

    bool hasFindings() const;

    /// Makes notes of the findings of one kind.
    void demote(FindingKind kind, FindingKind noteKind, const std::string &hint);

    /// Appends the findings by kind, and otherwise in the order in which they came up.
    void writeTo(JobOutcome &outcome) const;

    /// The same for those that came up since this was last called. It is for the end of a launch.
    void writeNewTo(JobOutcome &outcome);

    /// Findings and notes alike, in the order in which they came up.
    std::vector<DatedFinding> dated() const;

private:
    struct Counted
    {
        std::optional<std::uint64_t> block;
        std::array<LaneMask, warpSize> warps{};
    };

    struct EntryState
    {
        Moment moment = Moment::Start;
        PerBlock<Counted> counted;
    };

    Clock m_clock;
    const sim::LaunchState *m_launch = nullptr;
    sim::FindingTable m_table;
    std::vector<EntryState> m_states; ///< One for each of the table's entries.
    std::size_t m_writtenCount = 0;
};

} // namespace warpglass::analysis
