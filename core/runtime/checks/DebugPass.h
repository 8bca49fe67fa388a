#pragma once

#include "core/analysis/AnalysisRun.h"
#include "core/runtime/ProgramMemory.h"
#include "core/runtime/checks/HostGuard.h"

namespace warpglass::runtime {

/// How much of one line's launches the `-G` build's checks have covered.
struct DebugCoverage
{
    std::uint64_t rounds = 0;
    std::uint64_t wholeRounds = 0;
    std::uint64_t partialRounds = 0;
    std::uint64_t cost = 0;

    // Of the first round that was covered in part.
    std::uint64_t blocks = 0;
    std::uint64_t wholeBlocks = 0;

    bool isSampled() const { return wholeRounds < rounds; }

    /// "all of 12 of its 1,000 rounds".
    std::string text() const;
};

/// Host code cannot be run twice, so each launch's `-G` build runs just before the real one, under all
/// checks, and what it wrote is undone.
///
/// That is slow, so each line and the whole program have a budget. It is counted in instructions, so that the
/// verdict does not depend on the computer. Past it, the first blocks and the last are checked, in rounds
/// that grow ever rarer.
class DebugPass
{
public:
    DebugPass(ProgramMemory &memory, HostGuard &guard, bool samples)
        : m_memory(memory)
        , m_guard(guard)
        , m_samples(samples)
    {}

    /// Counts the round, and returns how many instructions it may take. 0 if it is left out.
    std::uint64_t allowanceFor(DebugCoverage &coverage) const;

    /// `withProfile` is for addDebugFindings().
    Result<JobResult> run(sim::LoadedModule &module, KernelCall call, std::uint64_t allowance,
                          bool withProfile, DebugCoverage &coverage, const std::stop_token &halt);

private:
    struct Sample
    {
        JobOutcome outcome;
        std::uint64_t wholeBlocks = 0;
        std::uint64_t cost = 0;
        bool isCut = false;
    };

    std::vector<analysis::WatchedBuffer> watchedBuffers(std::uint64_t &cost);
    Result<Sample> runSample(sim::LoadedModule &module, const KernelCall &call, std::uint64_t allowance,
                             bool withProfile, const std::stop_token &halt);
    Result<Sample> runAndUndo(analysis::AnalysisRun &run, const KernelCall &call, std::uint64_t allowance,
                              const std::stop_token &halt);

    ProgramMemory &m_memory;
    HostGuard &m_guard;
    bool m_samples;
    std::uint64_t m_totalCost = 0;
};

} // namespace warpglass::runtime
