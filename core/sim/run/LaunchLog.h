#pragma once

#include "core/model/Launch.h"
#include "core/sim/run/ChildGrids.h"
#include "core/sim/run/FindingTable.h"

namespace warpglass::sim {

/// Something that threads did and may not do.
struct Fault
{
    FindingKind kind = FindingKind::Fault;
    std::string action; ///< Goes on from "Thread 4 of block 3": "wrote data[100], but ..".
    std::string hint;
    std::string buffer;
    std::optional<std::int64_t> index;

    /// For a hint that is costly to find. It is asked while the fault is recorded, if that one is kept.
    std::function<std::string()> findHint;
};

/// The threads of one warp that committed a Fault.
struct FaultingThreads
{
    ptx::LineId line = ptx::LineId::None;
    ThreadId first;
    std::uint64_t count = 0;
};

/// Threads that would have overflowed a GPU's stack.
struct StackOverflow
{
    std::uint32_t availableBytes = 0;
    std::uint32_t neededBytes = 0;
    FaultingThreads faulting; ///< None, if threads that are counted already have only gone deeper.
};

/// What a launch has printed and done wrong. It reads the same in whatever order the blocks ran.
class LaunchLog
{
public:
    /// Text is kept in the order of `section`, and what comes past the limit in that order is dropped.
    /// `isCut` says that one call printed more than it may.
    void print(std::uint64_t section, std::string_view text, bool isCut);

    /// Faults of one kind at one line and buffer are folded into that of the first thread.
    void record(const LaunchState &launch, const Fault &fault, const FaultingThreads &faulting);
    void record(Finding finding);
    /// All of a launch are folded into one.
    void record(const StackOverflow &overflow);

    std::size_t outputBytes() const { return m_outputBytes; }
    bool hasFindings() const { return !m_faults.entries.empty() || !m_findings.empty(); }
    LaunchOutcome outcome(const LaunchState &launch) const;

    bool heapRanOut = false;
    DeviceRuntimeState deviceRuntime;

private:
    std::map<std::uint64_t, std::string> m_output;
    std::size_t m_outputBytes = 0;
    std::optional<std::uint64_t> m_cutSection;
    bool m_cutCall = false;
    FindingTable m_faults;
    std::optional<StackOverflow> m_overflow;
    std::vector<Finding> m_findings;
};

} // namespace warpglass::sim
