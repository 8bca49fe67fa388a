#pragma once

#include "core/model/Finding.h"
#include "core/ptx/Program.h"

#include <functional>

namespace warpglass::sim {

class LaunchState;

enum class FindingLevel : std::uint8_t { Finding, Note };

/// What the cases of one finding have in common, besides their launch. The order of the two lines makes no
/// difference.
struct FindingKey
{
    FindingLevel level = FindingLevel::Finding;
    FindingKind kind = FindingKind::Fault;
    ptx::LineId line = ptx::LineId::None;
    ptx::LineId otherLine = ptx::LineId::None;
    std::string buffer;

    auto operator<=>(const FindingKey &) const = default;
};

/// One case, in words.
struct FindingDetails
{
    ThreadId thread;
    std::string action; ///< Goes on from "Thread 4 of block 3": "read tile[5] before ..".
    std::string hint;
    std::optional<std::int64_t> index;
    std::optional<ThreadId> otherThread;
};

/// Decides which case a finding reports: that with the most insight, then the lowest thread, then the first.
struct CaseRank
{
    int insight = 0; ///< Into the cause.
    ThreadId thread; ///< Makes the choice independent of the order in which host threads ran.

    bool outranks(const CaseRank &other) const
    {
        return insight != other.insight ? insight > other.insight : thread < other.thread;
    }
};

/// Folds repeated cases, of faults and of checks alike, into one finding for each launch and key.
class FindingTable
{
public:
    struct Entry
    {
        FindingLevel level = FindingLevel::Finding;
        Finding finding; ///< Of the reported case alone, and without the hint.
        std::string hint;
        std::optional<CaseRank> rank;
        std::uint64_t threads = 0; ///< The caller counts them.

        /// For all its threads. After an early end, more might have done the same.
        Finding folded(bool endedEarly = false) const;
    };

    /// Returns the case's index in `entries`, or nothing if an earlier round of the launch had the key.
    /// `describe` is only called for a case that becomes the reported one.
    std::optional<std::size_t> add(const LaunchState &launch, const FindingKey &key, CaseRank rank,
                                   const std::function<FindingDetails()> &describe);

    std::vector<Entry> entries; ///< In the order in which they came up.

private:
    std::map<std::pair<std::uint32_t, FindingKey>, std::size_t> m_indices; ///< By LaunchId::index and key.
};

} // namespace warpglass::sim
