#include "core/analysis/profile/Profiler.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/base/Text.h"

#include <algorithm>
#include <ranges>

namespace warpglass::analysis {
namespace {

using enum Counter;

bool isBranch(const ptx::Instruction &instruction)
{
    return (instruction.opcode() == "bra" && instruction.guard) || instruction.opcode() == "brx";
}

bool isBarrier(const ptx::Instruction &instruction)
{
    return (instruction.opcode() == "bar" || instruction.opcode() == "barrier")
           && !hasModifier(instruction, "warp");
}

/// For one lane. Comparisons, conversions and changes of sign are not counted, nor are matrix products.
unsigned floatOperationsOf(const ptx::Instruction &instruction)
{
    static const std::map<std::string_view, unsigned> operations{
        {"add", 1},  {"sub", 1},   {"mul", 1}, {"div", 1}, {"fma", 2}, {"mad", 2}, {"rcp", 1},
        {"sqrt", 1}, {"rsqrt", 1}, {"sin", 1}, {"cos", 1}, {"ex2", 1}, {"lg2", 1}, {"tanh", 1}};
    const auto type =
        ptx::typeNamed(std::string_view(instruction.spelling).substr(instruction.spelling.rfind('.') + 1));
    if (!type || !ptx::isFloat(*type)) {
        return 0;
    }
    return valueOr(operations, instruction.opcode()) * (instruction.spelling.ends_with("x2") ? 2 : 1);
}

void countInstruction(const ptx::Instruction &instruction, std::uint64_t warps, std::uint64_t lanes,
                      Counts &counts)
{
    counts[Instructions] += warps;
    counts[ThreadInstructions] += lanes;
    counts[Branches] += isBranch(instruction) ? warps : 0;
    counts[Barriers] += isBarrier(instruction) ? warps : 0;
    const std::uint64_t operations = lanes * floatOperationsOf(instruction);
    counts[FloatOperations] += operations;
    counts[DoubleOperations] += instruction.spelling.ends_with(".f64") ? operations : 0;
}

/// The lanes of an atomic that go to the same place as the first.
std::uint32_t contendersIn(const MemoryAccess &access, std::uint32_t lanes)
{
    std::uint32_t unmoved = 0;
    for (const std::uint32_t step : access.steps) {
        unmoved += step == 0 ? 1 : 0;
    }
    return unmoved - (warpSize - lanes);
}

std::optional<std::int64_t> strideOf(const MemoryAccess &access, std::int64_t elementBytes)
{
    // A row of a two-dimensional block may be no longer than this.
    constexpr unsigned telling = 8;
    const unsigned first = firstLane(access.lanes);
    const unsigned count = std::min<unsigned>(telling, std::countr_one(access.lanes >> first));
    const std::int64_t step = count < 2 ? 0 : static_cast<std::int32_t>(access.steps[first + 1]);
    for (unsigned place = 2; place < count; ++place) {
        if (static_cast<std::int32_t>(access.steps[first + place]) != step * place) {
            return std::nullopt;
        }
    }
    return std::abs(step) > elementBytes && step % elementBytes == 0 ? std::optional(step / elementBytes)
                                                                     : std::nullopt;
}

/// An asynchronous operation fills its sectors and wavefronts, whatever pieces it is announced in.
AccessCost costInBulk(const MemoryAccess &access, std::uint64_t bytesSoFar)
{
    const std::uint32_t unit = access.isShared() ? bankCount * bankBytes : sectorBytes;
    AccessCost cost;
    cost.lanes = sim::laneCount(access.lanes);
    cost.actual =
        divideRoundingUp(bytesSoFar + cost.lanes * access.bytes, unit) - divideRoundingUp(bytesSoFar, unit);
    cost.least = cost.actual;
    return cost;
}

/// An mbarrier is announced as an atomic, for the search for races. It is neither counted nor advised on as
/// one.
bool isOfMbarrier(const Context &context, const Op &op, const MemoryAccess &access)
{
    if (access.kind != AccessKind::Atomic || !access.isShared() || access.bytes != sizeof(std::uint64_t)) {
        return false;
    }
    const std::string_view opcode = instructionAt(*context.kernel, context.pcOf(op)).opcode();
    return opcode != "atom" && opcode != "red";
}

[[gnu::noinline]] void keepExample(const Context &context, const Op &op, const MemoryAccess &access,
                                   const AccessCost &cost, LineTraffic &traffic)
{
    constexpr std::uint32_t matrixAlignment = 16;
    const std::string_view opcode = instructionAt(*context.kernel, context.pcOf(op)).opcode();
    // A GPU lays out arrays, and carries out bulk reductions, in its own way.
    if (isOneOf(opcode, {"tex", "tld4", "suld", "sust"}) || access.operation != nullptr) {
        return;
    }
    const bool isMatrix = opcode == "wmma" || opcode.ends_with("matrix");
    const std::size_t declaredBytes = labelOf(context, access.region.start).elementBytes;
    traffic.example = {cost.actual - cost.least,
                       elementAt(context, access, access.first).name,
                       isMatrix ? std::nullopt : strideOf(access, access.bytes),
                       isMatrix,
                       isMatrix ? matrixAlignment : access.bytes,
                       static_cast<std::uint32_t>(declaredBytes != 0 ? declaredBytes : access.elementBytes)};
}

} // namespace

void Profiler::launchStarted(const sim::LaunchState &launch)
{
    const std::uint32_t index = launch.call().id.index;
    m_launches.resize(std::max<std::size_t>(m_launches.size(), index + 1));
    std::vector<Tally> &tallies = m_launches[index]
                                      .try_emplace(&launch.kernel(), KernelTallies{launch.call().id.child})
                                      .first->second.byPc;
    tallies.resize(launch.kernel().ops.size());
    m_tallies = tallies.data();
}

void Profiler::entering(const Context &context, const Op &op, unsigned /*instructions*/)
{
    Tally &tally = m_tallies[context.pcOf(op)];
    ++tally.entries;
    if (context.active != allLanes) {
        tally.idleLanes += sim::laneCount(~context.active);
    }
}

void Profiler::diverging(const Context &context, const Op &op, LaneMask /*taken*/)
{
    ++m_tallies[context.pcOf(op)].divergences;
}

void Profiler::accessing(const Context &context, const Op &op, const MemoryAccess &access)
{
    std::unique_ptr<Accesses> &accesses = m_tallies[context.pcOf(op)].accesses;
    if (!accesses) [[unlikely]] {
        accesses = std::make_unique<Accesses>();
    }
    const std::uint64_t requests = access.continues ? 0 : 1;
    if (!access.isShared() && !access.isGlobal()) {
        accesses->localRequests += access.space == sim::address::Kind::Local ? requests : 0;
        return;
    }
    if (isOfMbarrier(context, op, access)) {
        return;
    }
    const std::size_t place = (access.isShared() ? 2 : 0) + (access.kind == AccessKind::Read ? 0 : 1);
    AccessCost cost;
    if (access.kind == AccessKind::Atomic) {
        cost.lanes = sim::laneCount(access.lanes);
        cost.actual = access.runLength != 0 ? 1 : contendersIn(access, cost.lanes);
    } else if (access.operation != nullptr) {
        cost = costInBulk(access, accesses->bytes[place]);
    } else {
        cost = accesses->memo.costOf(access);
    }

    LineTraffic &traffic = accesses->traffic[place];
    traffic.requests += requests;
    traffic.lanes += cost.lanes;
    traffic.cost += cost.actual;
    traffic.least += cost.least;
    traffic.kind = access.kind;
    traffic.isShared = access.isShared();
    accesses->bytes[place] += cost.lanes * access.bytes;
    if (cost.actual - cost.least > traffic.example.waste) [[unlikely]] {
        keepExample(context, op, access, cost, traffic);
    }
}

void Profiler::countAccesses(const Accesses &accesses, Counts &counts)
{
    constexpr std::array<std::array<Counter, 3>, 4> counters{{
        {GlobalLoadRequests, GlobalLoadSectors, GlobalLoadBytes},
        {GlobalStoreRequests, GlobalStoreSectors, GlobalStoreBytes},
        {SharedLoadRequests, SharedLoadWavefronts, SharedLoadBytes},
        {SharedStoreRequests, SharedStoreWavefronts, SharedStoreBytes},
    }};
    counts[LocalRequests] += accesses.localRequests;
    for (std::size_t place = 0; place < counters.size(); ++place) {
        const LineTraffic &traffic = accesses.traffic[place];
        if (traffic.kind == AccessKind::Atomic) {
            counts[traffic.isShared ? SharedAtomics : GlobalAtomics] += traffic.lanes;
            continue;
        }
        const auto [requests, cost, bytes] = counters[place];
        counts[requests] += traffic.requests;
        counts[cost] += traffic.cost;
        counts[bytes] += accesses.bytes[place];
        counts[SharedBankConflicts] += traffic.isShared ? traffic.cost - traffic.least : 0;
    }
}

void Profiler::countOps(const sim::Kernel &kernel, const std::vector<Tally> &tallies,
                        std::map<SourceLocation, Counts> &lines)
{
    const auto countsAt = [&](LineId line) -> Counts & { return lines[kernel.program->locationOf(line)]; };
    for (std::uint32_t pc = 0; pc < tallies.size(); ++pc) {
        const Tally &tally = tallies[pc];
        const sim::OpOrigin &origin = kernel.origins[pc];
        const std::uint32_t instructions = tally.entries != 0 ? kernel.ops[pc].table : 0;
        for (const ptx::Instruction &instruction :
             std::span(functionAt(kernel, pc).instructions).subspan(origin.instruction, instructions)) {
            countInstruction(instruction, tally.entries, tally.entries * warpSize - tally.idleLanes,
                             countsAt(instruction.line));
        }
        if (tally.divergences != 0 && isBranch(instructionAt(kernel, pc))) {
            countsAt(origin.line)[DivergentBranches] += tally.divergences;
        }
        if (tally.accesses) {
            countAccesses(*tally.accesses, countsAt(origin.line));
        }
    }
}

Profile Profiler::profile(std::uint32_t launch) const
{
    std::map<SourceLocation, Counts> lines;
    for (const auto &[kernel, tallies] : m_launches.at(launch)) {
        countOps(*kernel, tallies.byPc, lines);
    }
    Profile profile;
    for (const auto &[location, counts] : lines) {
        profile.lines.push_back({location, counts});
    }
    return profile;
}

std::map<SourceLocation, std::uint32_t> Profiler::firstGrids(std::uint32_t launch) const
{
    std::map<SourceLocation, std::uint32_t> grids;
    for (const auto &[kernel, tallies] : m_launches.at(launch)) {
        for (std::uint32_t pc = 0; pc < tallies.byPc.size(); ++pc) {
            if (tallies.byPc[pc].accesses || tallies.byPc[pc].divergences != 0) {
                const SourceLocation line = kernel->program->locationOf(kernel->origins[pc].line);
                std::uint32_t &first = grids.try_emplace(line, tallies.firstGrid).first->second;
                first = std::min(first, tallies.firstGrid);
            }
        }
    }
    return grids;
}

std::vector<Finding> Profiler::advice(std::uint32_t launch) const
{
    // An unrolled loop has many ops for one access in the source.
    std::map<std::tuple<SourceLocation, AccessKind, bool, std::string>, LineTraffic> sums;
    const auto add = [&](const SourceLocation &line, const LineTraffic &traffic) {
        LineTraffic &sum = sums[{line, traffic.kind, traffic.isShared, traffic.example.buffer}];
        sum = {line,
               traffic.kind,
               traffic.isShared,
               sum.requests + traffic.requests,
               sum.lanes + traffic.lanes,
               sum.cost + traffic.cost,
               sum.least + traffic.least,
               traffic.example.waste > sum.example.waste ? traffic.example : sum.example};
    };
    for (const auto &[kernel, counted] : m_launches.at(launch)) {
        const std::vector<Tally> &tallies = counted.byPc;
        for (std::uint32_t pc = 0; pc < tallies.size(); ++pc) {
            for (const LineTraffic &traffic :
                 tallies[pc].accesses ? tallies[pc].accesses->traffic : std::span<LineTraffic>()) {
                if (traffic.example.waste != 0 && traffic.requests != 0) {
                    add(kernel->program->locationOf(kernel->origins[pc].line), traffic);
                }
            }
        }
    }
    std::vector<Finding> notes = adviceOn(mapped(std::views::values(sums), std::identity()), profile(launch));
    const auto grids = firstGrids(launch);
    for (Finding &note : notes) {
        note.launch = LaunchId{.index = launch, .child = valueOr(grids, note.location)};
    }
    return notes;
}

} // namespace warpglass::analysis
