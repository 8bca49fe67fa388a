#include "core/estimate/MachineCode.h"

#include "core/estimate/Peephole.h"
#include "core/ptx/ControlFlow.h"
#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <map>
#include <utility>

namespace warpglass::estimate {
namespace {

using sim::hasModifier;

constexpr std::uint32_t copiesInFlight = 0;

MachineInstruction translated(const ptx::Instruction &instruction, std::uint32_t firstRegister,
                              const Calibration &costs)
{
    MachineInstruction result{.cost = costOf(instruction, costs), .line = instruction.line};
    sim::forEachRegister(instruction, [&](std::uint32_t reg, bool isWritten) {
        (isWritten ? result.targets : result.sources).push_back(firstRegister + reg);
    });
    result.isAccess = touchesMemory(instruction);
    result.skipsL1 = hasModifier(instruction, "cg");
    if (instruction.opcode() == "cp" && result.isAccess) {
        result.targets.push_back(copiesInFlight);
    } else if (hasModifier(instruction, "wait_all")
               || (hasModifier(instruction, "wait_group") && instruction.operands.front().value == 0)) {
        result.sources.push_back(copiesInFlight);
    }
    return result;
}

void choosePipe(MachineInstruction &instruction)
{
    for (const BottleneckInfo &info : bottleneckInfos()) {
        const double time = schedulersPerMultiprocessor * instruction.cost.demand[info.bottleneck];
        if (time > instruction.pipeTime) {
            instruction.pipe = info.bottleneck;
            instruction.pipeTime = time;
        }
    }
}

/// List scheduling: each instruction goes as early as its operands, the order of memory and the registers
/// allow.
class ListScheduler
{
public:
    ListScheduler(const Calibration &costs, std::uint32_t gpuRegisters)
        : m_costs(costs)
        , m_mostLoadedWords(std::max(gpuRegisters, 2 * otherRegisters) - otherRegisters)
    {}

    /// Takes the instructions in the order of the text, and says when each could be issued.
    double add(const ptx::Instruction &text, const MachineInstruction &instruction)
    {
        double start = m_notBefore;
        for (const std::uint32_t reg : instruction.sources) {
            start = std::max(start, m_registers[reg].ready);
        }
        for (const std::uint32_t reg : instruction.targets) {
            start = std::max(start, m_registers[reg].lastUse);
        }
        double latency = instruction.cost.latency;
        if (instruction.isAccess) {
            const bool isShared = hasModifier(text, "shared") && text.opcode() != "cp";
            latency = m_costs[isShared ? Cost::SharedLatency : Cost::L2Latency];
            start = m_memories[isShared ? 1 : 0].add(text, instruction, start, latency, m_mostLoadedWords);
        }
        if (instruction.cost.stalls || isBlockBarrier(text)) {
            start = std::max(start, m_latest);
            m_notBefore = start;
        }
        m_latest = std::max(m_latest, start);
        for (const std::uint32_t reg : instruction.sources) {
            m_registers[reg].lastUse = std::max(m_registers[reg].lastUse, start);
        }
        for (const std::uint32_t reg : instruction.targets) {
            m_registers[reg] = {start + latency, start};
        }
        return start;
    }

private:
    /// Of a thread's registers, about this many hold addresses and sums.
    static constexpr std::uint32_t otherRegisters = 12;

    struct RegisterTimes
    {
        double ready = 0;
        double lastUse = 0;
    };

    /// The accesses to one kind of memory.
    struct MemoryOrder
    {
        double lastStore = 0;
        double lastAccess = 0;
        std::optional<std::uint32_t> baseOfStores; ///< Empty if they have several.
        bool hasStores = false;
        std::vector<double> arrivals; ///< Of each word that is loaded.

        double add(const ptx::Instruction &text, const MachineInstruction &instruction, double start,
                   double latency, std::size_t mostWords)
        {
            const std::uint32_t base = sim::addressIn(text)->index;
            if (text.opcode() != "ld" && !hasModifier(text, "load")) {
                baseOfStores = !std::exchange(hasStores, true) || baseOfStores == base ? std::optional(base)
                                                                                       : std::nullopt;
                lastStore = std::max(start, lastAccess);
                lastAccess = lastStore;
                return lastStore;
            }
            // Two offsets from one base are known not to overlap.
            start = hasModifier(text, "nc") || baseOfStores == base ? start : std::max(start, lastStore);
            start =
                arrivals.size() < mostWords ? start : std::max(start, arrivals[arrivals.size() - mostWords]);
            arrivals.insert(arrivals.end(), instruction.targets.size(), start + latency);
            lastAccess = std::max(lastAccess, start);
            return start;
        }
    };

    const Calibration &m_costs;
    std::size_t m_mostLoadedWords;
    std::map<std::uint32_t, RegisterTimes> m_registers;
    std::array<MemoryOrder, 2> m_memories;
    double m_notBefore = 0;
    double m_latest = 0;
};

} // namespace

MachineCode::MachineCode(const sim::Kernel &kernel, const Calibration &costs)
{
    for (const sim::Routine &routine : kernel.routines) {
        addRoutine(kernel, kernel.program->functions[routine.function], costs);
    }
}

void MachineCode::addRoutine(const sim::Kernel &kernel, const ptx::Function &function,
                             const Calibration &costs)
{
    const auto first = static_cast<std::uint32_t>(instructions.size());
    m_firstOfRoutine.push_back(first);
    for (const ptx::Instruction &instruction : function.instructions) {
        instructions.push_back(translated(instruction, registerCount, costs));
    }
    registerCount += function.registers.size();
    applyPeepholes(*kernel.program, function, costs, std::span(instructions).subspan(first));

    const ptx::ControlFlow flow = ptx::controlFlowOf(function);
    const std::size_t firstSegment = segments.size();
    std::vector<double> starts;
    std::optional<ListScheduler> scheduler;
    for (std::uint32_t index = 0; index < function.instructions.size(); ++index) {
        if (flow.blocks[flow.blockOf[index]].begin == index
            || isBlockBarrier(function.instructions[index - 1])) {
            segments.emplace_back();
            scheduler.emplace(costs, kernel.gpuRegisters);
        }
        MachineInstruction &instruction = instructions[first + index];
        choosePipe(instruction);
        starts.push_back(scheduler->add(function.instructions[index], instruction));
        segments.back().instructions.push_back(first + index);
        segments.back().demand.add(instruction.cost.demand);
        segmentOf.push_back(segments.size() - 1);
    }
    for (Segment &segment : std::span(segments).subspan(firstSegment)) {
        std::ranges::stable_sort(segment.instructions, {},
                                 [&](std::uint32_t index) { return starts[index - first]; });
    }
    // What follows a function's last instruction, as after a barrier there.
    instructions.emplace_back();
    segmentOf.push_back(segments.size());
    segments.emplace_back();
}

} // namespace warpglass::estimate
