#pragma once

#include "core/analysis/Places.h"
#include "core/model/debug/DebugView.h"

#include <functional>

namespace warpglass::analysis {

enum class FindingLevel : std::uint8_t { Finding, Note };

/// What repeats have in common. The order of the two lines makes no difference.
struct FindingKey
{
    FindingLevel weight = FindingLevel::Finding;
    FindingKind kind = FindingKind::Fault;
    int line = 0;
    int otherLine = 0;
    std::string buffer;

    auto operator<=>(const FindingKey &) const = default;
};

/// The first case of a key, in words.
struct FindingDetails
{
    ThreadId thread;
    std::string warpAccess; ///< Goes on from "Thread 4 of block 3": "read tile[5] before ..".
    std::string hint;
    std::optional<std::int64_t> index;
};

/// Some lanes of one warp.
struct WarpLanes
{
    const sim::Block &block;
    unsigned warp = 0;
    LaneMask lanes = 0;
};

/// Collects what the checks find, and folds the repeats.
class FindingCollector : public sim::Observer
{
public:
    using Clock = std::function<Moment()>;

    /// The insight of a case whose cause is certain.
    static constexpr int fullInsight = std::numeric_limits<int>::max();

    sim::Subscriptions subscriptions() const override { return {}; }

    /// A key counts the threads of the first launch in which it comes up.
    void launchStarted(const sim::LaunchState &launch) override;

    /// Dates the case that each finding tells of.
    void setClock(Clock clock) { m_clock = std::move(clock); }

    /// Each thread counts once. `tell` is only asked for a new key, or for a case with more `insight` into
    /// the cause than those before it.
    void add(const FindingKey &findingKey, const WarpLanes &warpLanes,
             const std::function<FindingDetails()> &tell, int insight = 0);

    /// A note that is about no thread in particular.
    void addNote(Finding note);

    bool hasFindings() const;

    /// Makes notes of the findings of one kind.
    void demote(FindingKind kind, FindingKind noteKind, const std::string &hint);

    /// Appends the findings by kind, and otherwise in the order in which they came up.
    void writeTo(LaunchOutcome &outcome) const;

    /// Findings and notes alike, in the order in which they came up.
    std::vector<DatedFinding> dated() const;

private:
    struct Counted
    {
        std::optional<std::uint64_t> block;
        std::array<LaneMask, warpSize> warps{};
    };

    struct Entry
    {
        FindingLevel weight = FindingLevel::Finding;
        Finding finding;
        std::string hint;
        int insight = -1;
        std::uint64_t launch = 0;
        Moment moment = Moment::Start;
        std::uint64_t threads = 0;
        PerBlock<Counted> counted;

        Finding told() const;
    };

    void retell(Entry &entry, const FindingKey &findingKey, FindingDetails details) const;

    Clock m_clock;
    LaunchShape m_shape;
    std::uint64_t m_launch = 0;
    std::map<FindingKey, std::size_t> m_places; ///< In m_entries.
    std::vector<Entry> m_entries;
};

} // namespace warpglass::analysis
