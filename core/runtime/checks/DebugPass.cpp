#include "core/runtime/checks/DebugPass.h"

#include "core/base/Wording.h"
#include "core/runtime/TrialRun.h"

#include <fmt/format.h>

namespace warpglass::runtime {
namespace {

// In instructions of a warp.
constexpr std::uint64_t budgetOfLine = 4'000'000;
constexpr std::uint64_t budgetOfProgram = 60'000'000;
constexpr std::uint64_t leastAllowance = 200'000;
constexpr std::uint64_t costOfSettingUp = 2'000;
constexpr std::uint64_t bytesForCostOfOne = 1024;

void addNew(std::vector<Finding> &known, const std::vector<Finding> &more)
{
    std::ranges::copy_if(more, std::back_inserter(known), [earlier = known](const Finding &finding) {
        return std::ranges::none_of(earlier, std::bind_front(isSameDefect, finding));
    });
}

} // namespace

std::string DebugCoverage::text() const
{
    std::string part =
        wholeBlocks == 0 ? fmt::format("the start of a block, of {}", groupedText(blocks))
                         : fmt::format("{} of its {}", groupedText(wholeBlocks), countText(blocks, "block"));
    if (rounds == 1) {
        return part;
    }
    std::string whole =
        fmt::format("{} of its {} whole", groupedText(wholeRounds), countText(rounds, "round"));
    return partialRounds == 0
               ? whole
               : fmt::format("{}, and {} in part (the first: {})", whole, groupedText(partialRounds), part);
}

std::uint64_t DebugPass::allowanceFor(DebugCoverage &coverage) const
{
    const std::uint64_t round = coverage.rounds++;
    if (!m_samples) {
        return std::numeric_limits<std::uint64_t>::max();
    }
    const std::uint64_t left = std::min(budgetOfLine - std::min(budgetOfLine, coverage.cost),
                                        budgetOfProgram - std::min(budgetOfProgram, m_totalCost));
    const bool isDue = round == 0 || std::has_single_bit(round);
    return left != 0 || isDue ? std::max(left, leastAllowance) : 0;
}

Result<JobResult> DebugPass::run(sim::LoadedModule &module, KernelCall call, std::uint64_t allowance,
                                 bool withProfile, DebugCoverage &coverage, const std::stop_token &halt)
{
    call.id = {};
    auto sample = runSample(module, call, allowance, withProfile, halt);
    WARPGLASS_TRY(sample);
    const std::uint64_t blocks = call.shape.grid.volume();
    // The last block is where a grid meets the edge of its data. It cannot wait for those that are left out.
    if (sample->isCut && sample->wholeBlocks != 0 && !call.cooperative) {
        call.firstBlock = blocks - 1;
        auto last = runSample(module, call, allowance / 8, false, halt);
        WARPGLASS_TRY(last);
        std::erase_if(last->outcome.findings,
                      [](const Finding &finding) { return finding.kind == FindingKind::Deadlock; });
        addNew(sample->outcome.findings, last->outcome.findings);
        addNew(sample->outcome.notes, last->outcome.notes);
        sample->wholeBlocks += last->wholeBlocks;
        sample->cost += last->cost;
    }
    coverage.cost += sample->cost;
    m_totalCost += sample->cost;
    if (!sample->isCut) {
        ++coverage.wholeRounds;
    } else if (coverage.partialRounds++ == 0) {
        coverage.blocks = blocks;
        coverage.wholeBlocks = sample->wholeBlocks;
    }
    return JobResult{std::move(sample->outcome)};
}

/// Where it is not known what a struct has for padding, all of it is taken for that.
std::vector<analysis::WatchedBuffer> DebugPass::watchedBuffers(std::uint64_t &cost)
{
    std::vector<analysis::WatchedBuffer> buffers;
    for (TrackedMemory *memory : m_memory.live()) {
        ++cost;
        if (memory->isInArena || !memory->variableSymbol.empty()) {
            continue;
        }
        memory->noteHostWrites();
        analysis::WatchedBuffer &buffer = buffers.emplace_back();
        buffer.address = DeviceAddress{memory->address};
        buffer.bytes = memory->block.bytes;
        if (memory->element != nullptr) {
            buffer.element = *memory->element;
            buffer.element.size =
                std::max<std::size_t>(buffer.element.size, buffer.element.kind == TypeKind::Opaque ? 1 : 0);
        }
        if (memory->written.firstGap(0, buffer.bytes) != buffer.bytes) {
            buffer.written = {memory->shared_from_this(), &memory->written};
        }
        cost += buffer.bytes / bytesForCostOfOne / (buffer.written ? 1 : 64);
    }
    return buffers;
}

Result<DebugPass::Sample> DebugPass::runSample(sim::LoadedModule &module, const KernelCall &call,
                                               std::uint64_t allowance, bool withProfile,
                                               const std::stop_token &halt)
{
    std::uint64_t cost = costOfSettingUp + m_memory.simulated().heap().bytes() / bytesForCostOfOne;
    analysis::AnalysisRun first(
        module, {.check = true, .profile = withProfile, .followRacyReads = true, .followWrites = false},
        watchedBuffers(cost));
    auto sample = runAndUndo(first, call, allowance, halt);
    WARPGLASS_TRY(sample);
    const bool mayExcuse =
        sample->outcome.end == LaunchEnd::Finished && (!sample->isCut || sample->wholeBlocks != 0);
    if (const auto second = mayExcuse ? first.followRacyReads() : nullptr) {
        const auto repeated = runAndUndo(*second, call, allowance, halt);
        if (repeated && repeated->outcome.end == LaunchEnd::Finished && !second->findings().hasFindings()) {
            first.excuseRacyReads();
        }
    }
    first.conclude(sample->outcome);
    sample->cost += cost;
    return sample;
}

Result<DebugPass::Sample> DebugPass::runAndUndo(analysis::AnalysisRun &run, const KernelCall &call,
                                                std::uint64_t allowance, const std::stop_token &halt)
{
    UndoLog undoLog(m_memory, m_guard);
    InstructionLimit limit(allowance);
    auto outcome = run.launch(call, halt, std::to_array<sim::Observer *>({&undoLog, &limit}));
    undoLog.undo();
    WARPGLASS_TRY(outcome);
    return Sample{{.end = outcome->end,
                   .findings = std::move(outcome->findings),
                   .running = std::move(outcome->running),
                   .launches = {{}}},
                  limit.wholeBlocks,
                  limit.instructions,
                  limit.isCut};
}

} // namespace warpglass::runtime
