#include "core/estimate/Estimator.h"

#include <algorithm>

namespace warpglass::estimate {
namespace {

bool callsLibrary(const sim::Kernel &kernel)
{
    for (const sim::Routine &routine : kernel.routines) {
        for (const ptx::Instruction &instruction : kernel.program->functions[routine.function].instructions) {
            const auto call = sim::callPartsOf(instruction);
            if (call && call->target->kind == ptx::Operand::Kind::Function) {
                const std::string &name = kernel.program->functions[call->target->index].name;
                if (name == "vprintf" || name == "malloc") {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace

void Estimator::launchStarted(const sim::LaunchState &launch)
{
    if (m_plan) {
        return;
    }
    m_plan.emplace(launch);
    m_kernel = &launch.kernel();
    m_code = &m_codes.try_emplace(m_kernel, *m_kernel, m_costs).first->second;
    m_tallies.assign(m_code->instructions.size(), {});
    m_segmentRuns.assign(m_code->segments.size(), 0);
    m_totals = {};
    m_mayHaveWaited = launch.call().cooperative;
    m_memory.beginLaunch(*m_plan);
}

void Estimator::blockStarted(const sim::Block &block)
{
    m_clocks.take(block).start(*m_code, m_costs, block.warps.size());
    m_mayHaveWaited = m_mayHaveWaited || block.residentIndex != 0;
}

void Estimator::blockFinished(const sim::Block &block)
{
    m_clocks[block].finish(m_totals);
}

std::uint32_t Estimator::indexOf(const sim::Context &context, const sim::Op &op) const
{
    return m_code->indexOf(m_kernel->origins[context.pcOf(op)]);
}

/// `next` is the instruction with which the running warp goes on.
void Estimator::advance(const sim::Context &context, std::optional<std::uint32_t> next)
{
    const Segment *segment = nullptr;
    if (next) {
        ++m_segmentRuns[m_code->segmentOf[*next]];
        segment = &m_code->segments[m_code->segmentOf[*next]];
    }
    m_clocks[*context.block].advance(context.warp->index, segment, m_tallies);
}

void Estimator::entering(const sim::Context &context, const sim::Op &op, unsigned instructions)
{
    m_instructionCount += instructions;
    advance(context, indexOf(context, op));
}

/// A bulk copy is announced a chunk at a time, and costs what whole warps would that move as much.
void Estimator::accessing(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access)
{
    constexpr std::uint32_t warpBytes = sim::warpSize * bulkChunkBytes;
    if (access.operation == nullptr) {
        return price(context, op, access);
    }
    m_bulkBytes += access.bytes;
    if (m_bulkBytes < warpBytes || access.region.bytes < warpBytes) {
        return;
    }
    m_bulkBytes = 0;
    sim::MemoryAccess whole = access;
    whole.bytes = bulkChunkBytes;
    whole.lanes = sim::allLanes;
    whole.runLength = sim::warpSize;
    whole.first = std::min(access.first, access.region.bytes - warpBytes) / warpBytes * warpBytes;
    for (unsigned lane = 0; lane < sim::warpSize; ++lane) {
        whole.steps[lane] = lane * bulkChunkBytes;
    }
    price(context, op, whole);
}

void Estimator::price(const sim::Context &context, const sim::Op &op, const sim::MemoryAccess &access)
{
    const std::uint32_t index = indexOf(context, op);
    const MachineInstruction &instruction = m_code->instructions[index];
    if (!instruction.isAccess) {
        return;
    }
    BlockClock &clock = m_clocks[*context.block];
    InstructionTally &tally = m_tallies[index];
    const unsigned warp = context.warp->index;
    clock.addAccess(warp,
                    m_memory.price(access, instruction, clock.requester(*context.block, warp), tally.pattern,
                                   tally.blame),
                    tally);
}

void Estimator::synchronising(const sim::Context &context, const sim::Op &op, const sim::SyncEvent &event)
{
    using enum sim::SyncEvent::Kind;
    if (event.kind == BarrierArrival) {
        // A barrier that ends its basic block is followed by an announcement of the next.
        const bool goesOn = (&op + 1)->run != sim::announceBlock;
        advance(context, goesOn ? std::optional(indexOf(context, op) + 1) : std::nullopt);
    } else if (event.kind == BarrierRelease) {
        m_clocks[*context.block].passBarrier(event.lanes,
                                             sim::laneCount(event.lanes) == context.block->liveWarps);
    } else if (event.kind == Exit) {
        advance(context, std::nullopt);
    }
}

/// Each part's time is shared out by what the instructions ask of that part.
std::vector<LineTime> Estimator::linesOf(const BottleneckTimes &parts)
{
    std::map<ptx::LineId, BottleneckTimes> blames;
    BottleneckTimes total;
    for (std::size_t index = 0; index < m_tallies.size(); ++index) {
        BottleneckTimes blame = m_tallies[index].blame;
        blame.add(m_code->instructions[index].cost.demand,
                  static_cast<double>(m_segmentRuns[m_code->segmentOf[index]]));
        blames[m_code->instructions[index].line].add(blame);
        total.add(blame);
    }
    std::vector<LineTime> lines;
    for (const auto &[line, blame] : blames) {
        LineTime time{m_kernel->program->locationOf(line)};
        for (const BottleneckInfo &info : bottleneckInfos()) {
            const Bottleneck part = info.bottleneck;
            time.milliseconds += total[part] > 0 ? parts[part] * blame[part] / total[part] : 0;
        }
        if (time.location && time.milliseconds > 0) {
            lines.push_back(std::move(time));
        }
    }
    std::ranges::stable_sort(lines, std::greater(), &LineTime::milliseconds);
    return lines;
}

/// The usual range is from tests/estimate/ladders/development. It reaches further up, since what the model
/// leaves out mostly costs time.
void Estimator::setRange(Estimate &estimate) const
{
    double below = 1.35;
    double above = 1.5;
    const auto widen = [&](bool applies, double down, double up, const char *caveat) {
        if (applies) {
            below *= down;
            above *= up;
            estimate.caveats.emplace_back(caveat);
        }
    };
    const sim::Routine &routine = m_kernel->routines.back();
    widen(!m_costs.isMeasured, 1.4, 1.4,
          "This GPU's profile is from its data sheet, and has not been checked against the card.");
    widen(estimate.simulatedBlocks < estimate.blocks, 1.1, 1.1, "A sample of the blocks stands for all.");
    widen(m_mayHaveWaited, 3, 3, "Blocks wait for each other, which the model does not follow.");
    widen(routine.gpuFrameBytes > routine.localBytes, 1, 2,
          "Registers are spilled to the stack, which is not counted.");
    widen(callsLibrary(*m_kernel), 1, 10, "The time that `printf` and `malloc` take is not counted.");
    widen(m_kernel->callsDeviceRuntime, 1, 100, "The grids that the kernel launches are not counted.");
    widen(m_kernel->hasAsyncOperations, 3, 2,
          "Bulk copies and `wgmma` are priced as the plain instructions that would do the same.");
    widen(m_kernel->hasTextures, 3, 2, "Textures and surfaces are priced as plain loads and stores.");
    widen(m_kernel->program->debug, 1, 10, "A `-G` build is taken for optimised machine code.");
    estimate.low = estimate.milliseconds() / below;
    estimate.high = estimate.milliseconds() * above;
}

std::optional<Estimate> Estimator::conclude()
{
    const std::optional<LaunchPlan> plan = std::exchange(m_plan, std::nullopt);
    m_instructionCount = 0;
    if (!plan || m_totals[AsItIs].count == 0) {
        return std::nullopt;
    }
    const double launch = m_costs[std::exchange(m_isFirstLaunch, false) ? Cost::Launch : Cost::QueuedLaunch];
    const ByScenario<BottleneckTimes> device = m_memory.deviceDemand(m_totals[AsItIs].count);
    const auto timeIf = [&](Scenario scenario) {
        GridTime time = gridTime(*plan, m_totals[scenario], device[scenario], m_costs);
        time.parts[Bottleneck::Launch] = launch;
        return time;
    };
    const GridTime actual = timeIf(AsItIs);
    Estimate estimate{.withoutBankConflicts =
                          timeIf(WithoutBankConflicts).parts.sum() / nanosecondsPerMillisecond,
                      .fullyCoalesced = timeIf(FullyCoalesced).parts.sum() / nanosecondsPerMillisecond,
                      .busiestPart = (actual.busiestPart + launch) / nanosecondsPerMillisecond,
                      .blocks = plan->blocks,
                      .simulatedBlocks = m_totals[AsItIs].count};
    estimate.parts.add(actual.parts, 1 / nanosecondsPerMillisecond);
    estimate.lines = linesOf(estimate.parts);
    setRange(estimate);
    return estimate;
}

} // namespace warpglass::estimate
